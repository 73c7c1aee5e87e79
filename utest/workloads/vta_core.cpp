#include "utest/workloads/vta_core.hpp"

namespace utest {
namespace {

constexpr cl_uint first_pointer_argument = 2;

cl::Kernel make_kernel(Device& device) {
  require(device.capabilities(), vta_core_needs());
  return {device.build(vta_core_source()), "vta_core"};
}

}  // namespace

std::vector<Requirement> vta_core_needs() {
  constexpr std::size_t sram_size = 15 << 10;
  return {needs::int64(), needs::little_endian(), needs::local_memory(sram_size)};
}

Source vta_core_source() {
  Source source = load_source("workload/vta_core.cl");
  source.via_binary = true;
  return source;
}

VtaCore::VtaCore(Device& device, std::size_t arena_size)
    : device_(device),
      kernel_(make_kernel(device)),
      queue_(device.make_queue(CL_QUEUE_PROFILING_ENABLE)),
      arena_(device, Role::in_out, arena_size) {
  set_arguments(kernel_, {arena_, arena_, arena_, arena_, arena_, arena_}, first_pointer_argument);
}

void VtaCore::write(std::size_t offset, ref::ByteView bytes) {
  arena_.write_bytes(std::as_bytes(bytes), offset);
}

Bytes VtaCore::read(ref::vta::Region region) const {
  Bytes bytes(region.size);
  arena_.read_bytes(std::as_writable_bytes(std::span(bytes)), region.offset);
  return bytes;
}

Profile VtaCore::run(ref::vta::Program program) {
  const auto count = static_cast<cl_uint>(program.count);
  const auto offset = static_cast<cl_uint>(program.offset / sizeof(ref::vta::Words));
  const cl::Event event =
      launch(device_, queue_, kernel_, {.global = 1, .local = 1}, {count, offset});
  queue_.finish();
  arena_.after_launch();
  return profile_of(event);
}

void VtaCore::load(const ref::vta::Job& job) {
  write(0, Bytes(job.arena().size(), ref::vta::Job::filler));
  for (const ref::vta::Region region : job.placed()) {
    write(region.offset, ref::ByteView(job.arena()).subspan(region.offset, region.size));
  }
}

}  // namespace utest
