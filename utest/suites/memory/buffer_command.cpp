#include "utest/suites/memory/buffer_command.hpp"

#include "utest/waiting.hpp"

namespace utest::buffers {
namespace {

Change on(const Side& side, std::function<void(Operand&)> change) {
  return [side, change = std::move(change)](BufferCommand& c) { change(c.*side.operand); };
}

}  // namespace

Operand::Operand(Test& t) : t_(t), device_(&t.device()) {
  recreate(0);
}

void Operand::recreate(cl_mem_flags flags, std::size_t bytes) {
  const auto memory = std::make_shared<HostBytes>(t_.random().bytes(bytes));
  flags_ = flags | CL_MEM_USE_HOST_PTR;
  whole_size_ = bytes;
  whole_ = cl::Buffer(device_->context(), flags_, bytes, memory->data());
  keep_for(whole_, memory, memory->span());
  handle = whole_;
}

void Operand::recreate_in(Device& device) {
  device_ = &device;
  recreate(0);
}

void Operand::recreate_as_sub_buffer(cl_mem_flags parent_flags, cl_mem_flags flags) {
  const std::size_t margin = round_up(size, sub_buffer_alignment(t_));
  recreate(parent_flags, size + 2 * margin);
  handle = make_sub_buffer(whole_, margin, size, flags);
}

Bytes Operand::content() const {
  return fetch(device_->queue(), whole_, flags_, 0, whole_size_);
}

BufferCommand::BufferCommand(Test& test, Enqueue enqueue)
    : Command(test),
      first(test),
      second(test),
      host(test.random().bytes(Operand::size)),
      pointer(host.data()),
      enqueue_(enqueue) {}

BufferCommand::~BufferCommand() {
  for (const auto& [buffer, mapped] : mappings)
    clEnqueueUnmapMemObject(t.queue()(), buffer(), mapped, 0, nullptr, nullptr);
  drain(t.queue()());
}

Bytes BufferCommand::state() {
  Bytes state = host.copy();
  for (const Operand* operand : {&first, &second}) {
    state.push_back(static_cast<std::uint8_t>(operand->whole().getInfo<CL_MEM_MAP_COUNT>()));
    if (!mappings.empty()) continue;  // A buffer that is mapped for writing must not be read.
    const Bytes content = operand->content();
    state.insert(state.end(), content.begin(), content.end());
  }
  return state;
}

void* BufferCommand::map(const cl::Buffer& buffer, cl_map_flags flags, std::size_t offset,
                         std::size_t bytes) {
  void* mapped = t.queue().enqueueMapBuffer(buffer, CL_TRUE, flags, offset, bytes);
  mappings.emplace_back(buffer, mapped);
  t.queue().finish();
  return mapped;
}

Mistakes handle_mistakes(const Side& side) {
  const std::string name = side.name;
  return {
      {.name = "null_" + name,
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "A command needs valid buffers.",
       .make = on(side, [](Operand& o) { o.handle = cl::Buffer(); })},
      {.name = name + "_of_other_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "A queue and the buffers of its commands must have the same context.",
       .make = [side](BufferCommand& c) { (c.*side.operand).recreate_in(c.other_context()); }},
  };
}

Mistakes range_mistakes(const Side& side) {
  const std::string name = side.name;
  const char* rule = "A range must lie within its buffer or sub-buffer.";
  const auto at_end = [side](BufferCommand& c) {
    (c.*side.operand).offset = Operand::size - c.size;
  };
  return {
      {.name = "past_end_of_" + name,
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = [](BufferCommand& c) { ++c.size; },
       .prepare = at_end},
      {.name = "past_end_of_sub_" + name,
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = on(side, [](Operand& o) { ++o.offset; }),
       .prepare =
           [side, at_end](BufferCommand& c) {
             (c.*side.operand).recreate_as_sub_buffer();
             at_end(c);
           }},
      {.name = name + "_offset_past_end",
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = on(side, [](Operand& o) { o.offset = Operand::size + 1; })},
      {.name = name + "_offset_wraps_around",
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = on(side, [](Operand& o) { o.offset = most_bytes - 31; })},
  };
}

Mistakes layout_mistakes(const Side& side, Version strict_since) {
  const std::string name = side.name;
  const Requirement strict = needs::opencl(strict_since.major, strict_since.minor);
  const char* slice_rule = "A slice pitch must be a whole number of rows, and hold the region's.";
  const auto slice_pitch = [&](std::size_t pitch) {
    return on(side, [pitch](Operand& o) { o.layout.slice_pitch = pitch; });
  };
  // The region has 3 rows of 5 bytes, and the row pitch is 16.
  return {
      {.name = "null_" + name + "_origin",
       .allowed = {CL_INVALID_VALUE},
       .rule = "A rectangular command needs both origins.",
       .make = on(side, [](Operand& o) { o.has_origin = false; }),
       .needs = {needs::opencl(3, 0)}},
      {.name = "short_" + name + "_row_pitch",
       .allowed = {CL_INVALID_VALUE},
       .rule = "A row pitch must hold a row of the region.",
       .make = on(side, [](Operand& o) { o.layout.row_pitch = 4; })},
      {.name = "short_uneven_" + name + "_slice_pitch",
       .allowed = {CL_INVALID_VALUE},
       .rule = slice_rule,
       .make = slice_pitch(47)},
      {.name = "short_" + name + "_slice_pitch_of_default_rows",
       .allowed = {CL_INVALID_VALUE},
       .rule = slice_rule,
       .make = slice_pitch(14),
       .prepare = on(side, [](Operand& o) { o.layout = {.slice_pitch = 15}; })},
      {.name = "short_" + name + "_slice_pitch",
       .allowed = {CL_INVALID_VALUE},
       .rule = slice_rule,
       .make = slice_pitch(32),
       .needs = {strict}},
      {.name = "uneven_" + name + "_slice_pitch",
       .allowed = {CL_INVALID_VALUE},
       .rule = slice_rule,
       .make = slice_pitch(65),
       .needs = {strict}},
  };
}

Mistakes rect_bounds_mistakes(const Side& side) {
  const std::string name = side.name;
  const char* rule = "A region must lie within its buffer or sub-buffer.";
  static constexpr Triple ends_with_buffer{11, 1, 14};
  Mistakes mistakes{
      {.name = "past_end_of_sub_" + name,
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = on(side, [](Operand& o) { ++o.layout.origin[0]; }),
       .prepare = on(side,
                     [](Operand& o) {
                       o.recreate_as_sub_buffer();
                       o.layout.origin = ends_with_buffer;
                     })},
      {.name = name + "_origin_wraps_around",
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = on(side,
                  [](Operand& o) { o.layout.origin[2] = most_bytes / o.layout.slice_pitch + 1; })},
  };
  const Change at_end = on(side, [](Operand& o) { o.layout.origin = ends_with_buffer; });
  for (std::size_t i = 0; i < 3; ++i) {
    const std::string axis(1, "xyz"[i]);
    mistakes.push_back({.name = name + "_origin_too_far_in_" + axis,
                        .allowed = {CL_INVALID_VALUE},
                        .rule = rule,
                        .make = on(side, [i](Operand& o) { ++o.layout.origin[i]; }),
                        .prepare = at_end});
    mistakes.push_back({.name = "region_leaves_" + name + "_in_" + axis,
                        .allowed = {CL_INVALID_VALUE},
                        .rule = rule,
                        .make = [i](BufferCommand& c) { ++c.region[i]; },
                        .prepare = at_end});
  }
  return mistakes;
}

Mistakes region_mistakes() {
  Mistakes mistakes{{.name = "null_region",
                     .allowed = {CL_INVALID_VALUE},
                     .rule = "A rectangular command needs a region.",
                     .make = [](BufferCommand& c) { c.has_region = false; },
                     .needs = {needs::opencl(3, 0)}}};
  const char* names[] = {"zero_width", "zero_height", "zero_depth"};
  for (std::size_t i = 0; i < 3; ++i) {
    mistakes.push_back({.name = names[i],
                        .allowed = {CL_INVALID_VALUE},
                        .rule = "No dimension of a region may be 0.",
                        .make = [i](BufferCommand& c) { c.region[i] = 0; }});
  }
  return mistakes;
}

Mistakes host_access_mistakes(const std::string& prefix, cl_mem_flags forbidding,
                              const Change& prepare) {
  const auto mistake = [&](const std::string& name, std::function<void(Operand&)> recreate) {
    return Mistake<BufferCommand>{
        .name = prefix + name,
        .allowed = {CL_INVALID_OPERATION},
        .rule = "The host may access a buffer only as its flags, own or inherited, allow.",
        .make = on(only_buffer, std::move(recreate)),
        .prepare = prepare};
  };
  const std::string flag =
      forbidding == CL_MEM_HOST_READ_ONLY ? "host_read_only" : "host_write_only";
  return {
      mistake(flag, [=](Operand& o) { o.recreate(forbidding); }),
      mistake("host_no_access", [](Operand& o) { o.recreate(CL_MEM_HOST_NO_ACCESS); }),
      mistake(flag + "_sub_buffer", [=](Operand& o) { o.recreate_as_sub_buffer(0, forbidding); }),
      mistake(flag + "_parent", [=](Operand& o) { o.recreate_as_sub_buffer(forbidding); }),
  };
}

RegisterCommand::RegisterCommand(const EntryPointInfo& info, BufferCommand::Enqueue enqueue,
                                 std::initializer_list<Mistakes> groups, const Change& prepare,
                                 Location where) {
  const CallMaker new_call = [enqueue, prepare](Test& t) {
    auto command = std::make_unique<BufferCommand>(t, enqueue);
    if (prepare) prepare(*command);
    return command;
  };
  for (const Mistakes& group : groups) {
    for (const Mistake<BufferCommand>& mistake : group)
      register_mistake(info, new_call, for_any_call(mistake), where);
  }
  register_command_mistakes(info, new_call, where);
}

}  // namespace utest::buffers
