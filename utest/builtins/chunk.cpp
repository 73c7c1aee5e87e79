#include "utest/builtins/chunk.hpp"

#include <cstring>

#include "reference/builtins/block_digest.hpp"

namespace utest::builtins {
namespace {

/// Between the arrays in a buffer. It keeps them aligned, and shows a write past their ends.
constexpr std::size_t gap = 256;
constexpr std::size_t digest_size = sizeof(ref::BlockDigest);

}  // namespace

Layout::Layout(const ref::Operation& operation, std::size_t case_count)
    : cases(case_count), block_size(gap) {
  for (const ref::Operand& argument : operation.arguments) {
    argument_offsets.push_back(arguments_size);
    arguments_size += round_up(cases * bytes_per_case(argument), gap);
  }
  for (std::size_t result = 0; result < operation.results.size(); ++result) {
    result_offsets.at(result) = block_size;
    gap_offsets.push_back(block_size + cases * bytes_per_case(operation.results[result]));
    block_size = round_up(gap_offsets.back() + gap, gap);
  }
}

Chunk::Chunk(Device& device, const SweepJob& job, const Layout& layout,
             const std::optional<cl::Program>& digest_program)
    : device_(device),
      job_(job),
      operation_(*job.overloads[0].operation),
      layout_(layout),
      host_arguments_(device, layout.arguments_size),
      results_(device.context(), CL_MEM_READ_WRITE, job.overloads.size() * layout.block_size),
      queue_(device.make_queue(0)) {
  std::vector<std::uint8_t*> data;
  for (std::size_t index = 0; index < operation_.arguments.size(); ++index) {
    data.push_back(&host_arguments_.bytes()[layout.argument_offsets[index]]);
    arguments_.emplace_back(device.context(), CL_MEM_READ_ONLY,
                            layout.cases * bytes_per_case(operation_.arguments[index]));
  }
  inputs_ = ref::columns_of(operation_.arguments, data);
  if (const std::size_t size = scratch_size(operation_, layout.cases))
    scratch_ = {device.context(), CL_MEM_READ_WRITE, size};

  for (std::size_t index = 0; index < job.overloads.size(); ++index) {
    rows_.push_back({index, job.overloads[index].width, 0, {}});
    if (index == 0 || !digest_program) {
      give_own_block(index);
    } else {
      rows_[index].outputs = rows_[0].outputs;
    }
  }
  if (has_unread_blocks()) {
    host_digests_.emplace(device, rows_.size() * digest_size);
    digests_ = {device.context(), CL_MEM_WRITE_ONLY, rows_.size() * digest_size};
    digest_kernel_ = {*digest_program, "digest_blocks"};
    const auto words = static_cast<cl_uint>(layout.block_size / sizeof(cl_uint4));
    set_arguments(digest_kernel_, {results_, words, digests_});
  }
}

// Commands that an exception left in the queue still use the host's memory.
Chunk::~Chunk() {
  clFinish(queue_());
}

void Chunk::start(std::uint64_t first, std::mutex& enqueue_mutex) {
  count_ = std::min<std::uint64_t>(layout_.cases, job_.sweep.size() - first);
  job_.sweep.write(first, count_, inputs_);
  // One thread at a time, since taking turns within the driver costs more than the calls do.
  const std::scoped_lock lock(enqueue_mutex);
  LaunchMemory memory{.arguments = {}, .results = {results_()}, .scratch = scratch_()};
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    queue_.enqueueWriteBuffer(arguments_[index], CL_FALSE, 0,
                              count_ * bytes_per_case(operation_.arguments[index]),
                              &host_arguments_.bytes()[layout_.argument_offsets[index]]);
    memory.arguments.push_back(arguments_[index]());
  }
  enqueue_poison();
  for (std::size_t index = 0; index < job_.overloads.size(); ++index) {
    const Overload& overload = job_.overloads[index];
    for (std::size_t result = 0; result < memory.result_offsets.size(); ++result) {
      memory.result_offsets.at(result) =
          static_cast<cl_uint>(index * layout_.block_size + layout_.result_offsets.at(result));
    }
    const Range range = job_.kernel.prepare(overload, count_ / overload.width, memory);
    queue_.enqueueNDRangeKernel(job_.kernel.handle(overload), cl::NullRange, range.global,
                                range.local);
  }
  if (has_unread_blocks()) enqueue_digests();
  for (const auto& [overload, block] : host_blocks_)
    enqueue_read(overload);
  queue_.flush();
}

std::size_t Chunk::finish(ref::Checker& checker) {
  wait_for(std::exchange(events_, {}));
  if (has_unread_blocks()) fetch_blocks_that_differ();
  for (const auto& [overload, block] : host_blocks_)
    check_gaps(block);
  checker.check(inputs_, count_, rows_, SweepJob::max_wrong);
  return count_;
}

void Chunk::enqueue_poison() {
  poison_ = poison_ == poison_patterns[0] ? poison_patterns[1] : poison_patterns[0];
  if (device_.capabilities().version >= Version{1, 2}) {
    queue_.enqueueFillBuffer(results_, cl_uint{poison_} * 0x0101'0101, 0,
                             rows_.size() * layout_.block_size);
    return;
  }
  const std::span<std::uint8_t> block = host_blocks_.at(0).bytes();
  std::ranges::fill(block, poison_);
  for (std::size_t index = 0; index < rows_.size(); ++index)
    queue_.enqueueWriteBuffer(results_, CL_FALSE, index * block.size(), block.size(), block.data());
}

void Chunk::enqueue_digests() {
  const std::span<std::uint8_t> digests = host_digests_->bytes();
  queue_.enqueueNDRangeKernel(digest_kernel_, cl::NullRange,
                              {digest_size / sizeof(cl_uint4), rows_.size()});
  queue_.enqueueReadBuffer(digests_, CL_FALSE, 0, digests.size(), digests.data(), nullptr,
                           &events_.emplace_back());
}

void Chunk::enqueue_read(std::size_t overload) {
  queue_.enqueueReadBuffer(results_, CL_FALSE, overload * layout_.block_size, layout_.block_size,
                           host_blocks_.at(overload).bytes().data(), nullptr,
                           &events_.emplace_back());
}

void Chunk::give_own_block(std::size_t overload) {
  const HostMemory& block =
      host_blocks_.try_emplace(overload, device_, layout_.block_size).first->second;
  const std::array data{&block.bytes()[layout_.result_offsets[0]],
                        &block.bytes()[layout_.result_offsets[1]]};
  rows_[overload].outputs = ref::columns_of(operation_.results, data);
}

/// The digest to match is the host's own, so a device that miscomputes digests only loses time.
void Chunk::fetch_blocks_that_differ() {
  const ref::BlockDigest expected = ref::digest_of_block(host_blocks_.at(0).bytes());
  for (std::size_t overload = 1; overload < rows_.size(); ++overload) {
    const std::uint8_t* digest = &host_digests_->bytes()[overload * digest_size];
    if (host_blocks_.contains(overload) || std::memcmp(digest, &expected, digest_size) == 0)
      continue;
    give_own_block(overload);
    enqueue_read(overload);
  }
  if (!events_.empty()) wait_for(std::exchange(events_, {}));
}

void Chunk::check_gaps(const HostMemory& block) const {
  const Bytes intact(gap, poison_);
  for (const std::size_t offset : layout_.gap_offsets) {
    std::optional<Finding> finding = compare_exact(block.bytes().subspan(offset, gap), intact, {});
    if (!finding) continue;
    finding->kind = FindingKind::guard_damaged;
    finding->subject = "between the results";
    throw Failure(*finding);
  }
}

}  // namespace utest::builtins
