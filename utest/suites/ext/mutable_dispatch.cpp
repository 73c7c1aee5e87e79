// cl_khr_command_buffer_mutable_dispatch: changing a recorded kernel command between runs.
#include <optional>

#include "utest/suites/ext/command_buffer.hpp"

namespace utest::ext {
namespace {

constexpr cl_device_info capabilities_query = 0x12B0;
constexpr cl_properties mutable_flag = 1 << 1;
constexpr cl_properties updatable_fields = 0x12B1;
constexpr cl_int invalid_mutable_command = -1141;

enum Field : cl_bitfield { offset = 1, global_size = 2, local_size = 4, arguments = 8 };

struct NewArgument {
  cl_uint index;
  std::size_t size;
  const void* value;
};

/// cl_mutable_dispatch_config_khr, from version 0.9.2.
struct Config {
  void* command = nullptr;
  cl_uint argument_count = 0;
  cl_uint svm_argument_count = 0;
  cl_uint exec_info_count = 0;
  cl_uint dimensions = 3;
  const NewArgument* arguments = nullptr;
  const NewArgument* svm_arguments = nullptr;
  const void* exec_infos = nullptr;
  const Triple* offset = nullptr;
  const Triple* global = nullptr;
  const Triple* local = nullptr;
};

/// Two commands of one kernel, each with a target of its own, and an update of both.
struct Update : Call {
  explicit Update(Test& test, cl_bitfield wanted = arguments) : Call(test), fields(wanted) {
    const cl_version version = extension_version(t, mutable_dispatch);
    need(version >= CL_MAKE_VERSION(0, 9, 2) && version <= CL_MAKE_VERSION(0, 9, 5),
         "a version of mutable dispatch from 0.9.2 to 0.9.5");
    need((device_value<cl_bitfield>(t, capabilities_query) & wanted) == wanted,
         "a device that can update this field");
  }

  void record() {
    commands.emplace(t, flags.data());
    const cl_properties properties[] = {updatable_fields, fields, 0};
    for (const std::size_t which : {0, 1}) {
      set_arguments(kernel, {input, targets[which], cl_uint{1}});
      Slot slot = commands->slot();
      if (flags[1] == mutable_flag) slot.properties = properties;
      slot.mutable_handle = &handles[which];
      check_call(commands->record_kernel(slot, kernel()), "clCommandNDRangeKernelKHR");
    }
    if (is_finalized) commands->finalize();
  }

  Answer make() override {
    if (!commands) record();
    configs[0].command = handles[0];
    configs[1].command = has_second_command ? handles[1] : nullptr;
    return {commands->call("clUpdateMutableCommandsKHR", commands->handle, count, type_list, list)};
  }

  /// Makes `field` of both commands differ from the recording.
  void change(cl_bitfield field) {
    if (field == offset) shape.offset = {4, 0, 5};
    if (field == global_size) shape.global = {6, 2, 3};
    if (field == local_size) shape.local = {1, 1, 2};
    if (field == arguments) value = 2;
    for (Config& config : configs) {
      if (field == offset) config.offset = &shape.offset;
      if (field == global_size) config.global = &shape.global;
      if (field == local_size) config.local = &shape.local;
      if (field == arguments) config.arguments = new_arguments.data();
      if (field == arguments) config.argument_count = new_arguments.size();
    }
  }

  /// Both targets after a run on zeros.
  Bytes state() override {
    if (!commands) record();
    if (!is_finalized) return {};
    for (Buffer<std::uint8_t>& target : targets)
      target.write(Bytes(grid_size));
    t.queue().finish();
    commands->run();
    Bytes both = targets[0].read();
    const Bytes second = targets[1].read();
    both.insert(both.end(), second.begin(), second.end());
    return both;
  }

  void expect_run(const std::string& when) {
    Bytes one(grid_size);
    stamp(value == 1 ? source : new_source, one, value, shape);
    Bytes both = one;
    both.insert(both.end(), one.begin(), one.end());
    t.expect_equal(state(), both, {"the targets " + when});
  }

  cl_bitfield fields;
  std::array<cl_properties, 3> flags{flags_property, mutable_flag, 0};
  bool is_finalized = true;
  bool has_second_command = true;

  Bytes source = t.random().bytes(grid_size);
  Bytes new_source = t.random().bytes(grid_size);
  Buffer<std::uint8_t> input = t.input(source);
  Buffer<std::uint8_t> new_input = t.input(new_source);
  std::array<Buffer<std::uint8_t>, 2> targets{t.in_out(source), t.in_out(source)};
  cl::Kernel kernel = stamp_kernel(t);
  std::optional<CommandBuffer> commands;
  std::array<void*, 2> handles{};

  Shape shape;
  cl_uint value = 1;
  std::array<NewArgument, 2> new_arguments{
      {{2, sizeof value, &value}, {0, sizeof(cl_mem), &new_input.handle()()}}};
  std::array<Config, 2> configs;
  std::array<cl_uint, 2> types{};  ///< 0 stands for Config.
  std::array<const Config*, 2> pointers{&configs[0], &configs[1]};
  cl_uint count = 2;
  const cl_uint* type_list = types.data();
  const Config** list = pointers.data();
};

struct FieldRow {
  const char* name;
  Field field;
};

void update(Test& t, const FieldRow& row) {
  Update update(t, row.field);
  t.device().require_group_size(2, update.kernel);
  update.expect_run("as recorded");
  update.change(row.field);
  if (!t.expect_status(update.make().status, {CL_SUCCESS}, "clUpdateMutableCommandsKHR")) return;
  update.expect_run("after the update");
  update.expect_run("on the next run");

  const std::pair<cl_uint, Triple> sizes[] = {
      {0x12A5, update.shape.offset}, {0x12A6, update.shape.global}, {0x12A7, update.shape.local}};
  for (const auto& [name, expected] : sizes) {
    const Query query =
        update.commands->query("clGetMutableCommandInfoKHR", update.handles[1], name);
    t.expect_equal(query_array<std::size_t>(t, query), expected,
                   {"a size that the command reports"});
  }
}

void kernel_unaffected(Test& t) {
  Update update(t);
  update.change(arguments);
  check_call(update.make().status, "clUpdateMutableCommandsKHR");
  Bytes expected = update.targets[1].read();
  const Shape shape;
  const auto range = [](const Triple& size) { return cl::NDRange(size[0], size[1], size[2]); };
  t.run(update.kernel, {range(shape.global), range(shape.local), range(shape.offset)}, {});
  stamp(update.source, expected, 1);
  t.expect_equal(update.targets[1].read(), expected, {"what the kernel object computes"});
}

void queries(Test& t) {
  Update update(t);
  update.record();
  const CommandBuffer& commands = *update.commands;
  const auto info = [&](cl_uint name) {
    return commands.query("clGetMutableCommandInfoKHR", update.handles[0], name);
  };
  const std::tuple<const char*, cl_uint, void*> objects[] = {
      {"queue", 0x12A0, commands.queue()},
      {"command_buffer", 0x12A1, commands.handle},
      {"kernel", 0x12A3, update.kernel()}};
  for (const auto& object : objects) {
    t.subcase("query", std::get<0>(object), [&] {
      t.expect(query_value<void*>(t, info(std::get<1>(object))) == std::get<2>(object),
               "the object is that of the recording");
    });
  }
  t.subcase("query", "type", [&] {
    t.expect_equal(query_value<cl_uint>(t, info(0x12AD)), CL_COMMAND_NDRANGE_KERNEL, {"the type"});
  });
  t.subcase("query", "dimensions",
            [&] { t.expect_equal(query_value<cl_uint>(t, info(0x12A4)), 3, {"the dimensions"}); });
  t.subcase("query", "properties", [&] {
    t.expect_equal(query_array<cl_properties>(t, info(0x12A2)),
                   std::vector<cl_properties>{updatable_fields, arguments, 0}, {"the properties"});
  });
  t.subcase("query", "unknown",
            [&] { expect_refused(t, info(unassigned_name), {CL_INVALID_VALUE}); });
}

TestInfo about(const std::string& name, const std::string& rule) {
  return {.name = "ext.mutable_dispatch." + name,
          .rule = rule,
          .needs = {needs::extension(mutable_dispatch)},
          .batch = "ext.command_buffer"};
}

const FieldRow field_rows[] = {{"arguments", arguments},
                               {"offset", offset},
                               {"global_size", global_size},
                               {"local_size", local_size}};

const Register tests[] = {
    {about("update", "An update changes its field of each command for all later runs."), field_rows,
     update},
    {about("kernel_unaffected", "An update leaves the kernel object alone."), kernel_unaffected},
    {about("queries", "A command reports what it was recorded with."), queries},
};

/// The first command's update is valid, and must not survive a mistake in the second's.
struct UpdateArguments : Update {
  explicit UpdateArguments(Test& test) : Update(test) { change(arguments); }
};

const RegisterMistakes<UpdateArguments> mistakes{
    {"ext.mutable_dispatch", "clUpdateMutableCommandsKHR", {needs::extension(mutable_dispatch)}},
    {{.name = "not_finalized",
      .allowed = {CL_INVALID_OPERATION},
      .rule = "Only a finalized command buffer can be updated.",
      .make = [](Update& u) { u.is_finalized = false; }},
     {.name = "not_mutable",
      .allowed = {CL_INVALID_OPERATION},
      .rule = "Only a command buffer that was created as mutable can be updated.",
      .make = [](Update& u) { u.flags[1] = 0; }},
     {.name = "null_types",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the list of types is NULL, the count must be 0.",
      .make = [](Update& u) { u.type_list = nullptr; }},
     {.name = "null_configs",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the list of updates is NULL, the count must be 0.",
      .make = [](Update& u) { u.list = nullptr; }},
     {.name = "lists_without_count",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the lists are not NULL, the count must be greater than 0.",
      .make = [](Update& u) { u.count = 0; }},
     {.name = "unknown_type",
      .allowed = {CL_INVALID_VALUE},
      .rule = "Each update must have a valid type, or none is kept.",
      .make = [](Update& u) { u.types[1] = unassigned_name; }},
     {.name = "null_command",
      .allowed = {invalid_mutable_command},
      .rule = "Each update must name a valid command, or none is kept.",
      .make = [](Update& u) { u.has_second_command = false; }},
     {.name = "field_not_updatable",
      .allowed = {CL_INVALID_OPERATION},
      .rule = "Only the fields named at recording can be updated; otherwise no update is kept.",
      .make = [](Update& u) { u.configs[1].offset = &u.shape.offset; }},
     {.name = "other_dimensions",
      .allowed = {CL_INVALID_OPERATION},
      .rule = "The number of dimensions cannot change.",
      .make = [](Update& u) { u.configs[0].dimensions = 2; }},
     {.name = "count_without_arguments",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the list of arguments is NULL, its count must be 0.",
      .make = [](Update& u) { u.configs[0].arguments = nullptr; }}}};

}  // namespace
}  // namespace utest::ext
