// Pipes, as the host sees them.
#include <deque>

#include "utest/features.hpp"
#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {
namespace {

constexpr cl_mem_flags default_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
constexpr cl_uint capacity = 7;

struct CreatePipe : CreatingCall<cl::Pipe> {
  explicit CreatePipe(Test& test) : CreatingCall(test) { need(t, features::pipes); }

  cl_mem create(cl_int* status) override {
    return clCreatePipe(context, flags, packet_size, max_packets, properties, status);
  }
  cl::Pipe pipe() { return new_object("clCreatePipe"); }

  cl_context context = t.context()();
  cl_mem_flags flags = default_flags;
  cl_uint packet_size = sizeof(cl_uint);
  cl_uint max_packets = capacity;
  const cl_pipe_properties* properties = nullptr;
};

cl_uint largest_packet(Test& t) {
  return device_value<cl_uint>(t, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
}

void expect_queries(Test& t, const CreatePipe& call, const cl::Pipe& pipe) {
  const auto own = [&](cl_pipe_info name) { return UTEST_QUERY(clGetPipeInfo, pipe(), name); };
  t.expect_equal(query_value<cl_uint>(t, own(CL_PIPE_PACKET_SIZE)), call.packet_size,
                 {"CL_PIPE_PACKET_SIZE"});
  t.expect_equal(query_value<cl_uint>(t, own(CL_PIPE_MAX_PACKETS)), call.max_packets,
                 {"CL_PIPE_MAX_PACKETS"});
  if (version_of(t) >= Version{3, 0}) {
    t.expect(query_array<cl_pipe_properties>(t, own(CL_PIPE_PROPERTIES)).empty(),
             "CL_PIPE_PROPERTIES is empty");
  }

  const auto common = [&](cl_mem_info name) {
    return UTEST_QUERY(clGetMemObjectInfo, pipe(), name);
  };
  t.expect_equal(query_value<cl_mem_object_type>(t, common(CL_MEM_TYPE)), CL_MEM_OBJECT_PIPE,
                 {"CL_MEM_TYPE"});
  t.expect(query_value<cl_context>(t, common(CL_MEM_CONTEXT)) == call.context,
           "CL_MEM_CONTEXT is the pipe's context");
  // The defaults may show, in place of 0 or of a flag that was left out.
  const auto flags = query_value<cl_mem_flags>(t, common(CL_MEM_FLAGS));
  t.expect((flags & call.flags) == call.flags && (flags & ~default_flags) == 0,
           "CL_MEM_FLAGS has the flags that were given", {{"flags", Value::of(flags)}});
}

void sizes(Test& t) {
  CreatePipe call(t);
  const auto check = [&](const char* label, cl_uint packet_size, cl_uint max_packets) {
    t.subcase("shape", label, [&] {
      call.packet_size = packet_size;
      call.max_packets = max_packets;
      expect_queries(t, call, call.pipe());
    });
  };
  check("smallest", 1, 1);
  check("odd", 13, 7);
  check("long", 4, 65537);
  constexpr cl_uint memory_budget = 16 << 20;
  check("wide", std::min(largest_packet(t), memory_budget), 1);
}

const Register sizes_test{
    {.name = "api.pipe.sizes", .rule = "A pipe's queries repeat the sizes that it was given."},
    sizes};

void flags(Test& t) {
  CreatePipe call(t);
  const std::pair<const char*, cl_mem_flags> choices[] = {{"none", 0},
                                                          {"read_write", CL_MEM_READ_WRITE},
                                                          {"host_no_access", CL_MEM_HOST_NO_ACCESS},
                                                          {"both", default_flags}};
  for (const auto& choice : choices) {
    t.subcase("flags", choice.first, [&] {
      call.flags = choice.second;
      expect_queries(t, call, created<cl::Pipe>(call.create(nullptr), CL_SUCCESS, "clCreatePipe"));
    });
  }
}

const Register flags_test{
    {.name = "api.pipe.flags",
     .rule = "A pipe takes CL_MEM_READ_WRITE, CL_MEM_HOST_NO_ACCESS, both or neither."},
    flags};

/// How many packets one kernel tries to write, and how many the next tries to read.
struct Round {
  cl_uint writes;
  cl_uint reads;
};

struct Traffic {
  const char* name;
  std::vector<Round> rounds;
};

const std::vector<Traffic> traffics{
    {"in_order", {{capacity - 2, capacity - 2}}},
    {"past_capacity", {{capacity + 1, capacity + 1}}},
    {"wrap_around", {{capacity - 2, 3}, {5, capacity}}},
    {"after_empty", {{2, 3}, {3, 3}}},
};

/// A pipe, and the packets that it should hold.
class ModelledPipe {
 public:
  explicit ModelledPipe(Test& test) : t(test), pipe_(CreatePipe(test).pipe()) {}

  void write(cl_uint count) {
    const std::vector<cl_uint> packets = t.random().integers<cl_uint>(count);
    Buffer<cl_uint> sent = t.input(packets);
    Buffer<cl_uint> done = t.output<cl_uint>(count);
    t.run(kernel("produce"), {1}, {pipe_, sent, done, count});

    std::vector<cl_uint> fits(count);
    for (cl_uint i = 0; i < count && content_.size() < capacity; ++i) {
      content_.push_back(packets[i]);
      fits[i] = 1;
    }
    t.expect_equal(done.read(), fits, {"the successes of write_pipe"});
  }

  void read(cl_uint count) {
    Buffer<cl_uint> received = t.output<cl_uint>(count);
    Buffer<cl_uint> done = t.output<cl_uint>(count);
    t.run(kernel("consume"), {1}, {pipe_, received, done, count});

    std::vector<cl_uint> packets(count);
    std::vector<cl_uint> is_there(count);
    for (cl_uint i = 0; i < count && !content_.empty(); ++i) {
      packets[i] = content_.front();
      content_.pop_front();
      is_there[i] = 1;
    }
    t.expect_equal(done.read(), is_there, {"the successes of read_pipe"});
    t.expect_equal(received.read(), packets, {"the packets"});
  }

 private:
  [[nodiscard]] cl::Kernel kernel(const char* name) const {
    return t.kernel("api/platform/pipe_pair.cl", name, modern_language_option(t));
  }

  Test& t;
  cl::Pipe pipe_;
  std::deque<cl_uint> content_;
};

void carry(Test& t, const Traffic& traffic) {
  ModelledPipe pipe(t);
  for (const Round& round : traffic.rounds) {
    pipe.write(round.writes);
    pipe.read(round.reads);
  }
}

const Register traffic_tests{
    {.name = "api.pipe.traffic",
     .rule = "A pipe keeps as many packets as its capacity from one kernel to the next, in order.",
     .batch = "api.pipe"},
    traffics,
    carry};

// Errors

Mistake<CreatePipe> wrong_flags(const char* name, cl_mem_flags flags) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "A pipe takes no flags but CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS.",
          .make = [flags](CreatePipe& c) { c.flags = flags; }};
}

const RegisterMistakes<CreatePipe> creation_mistakes{
    {.name = "api.create_pipe", .function = "clCreatePipe"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "The context must be valid.",
      .make = [](CreatePipe& c) { c.context = nullptr; }},
     wrong_flags("read_only", CL_MEM_READ_ONLY),
     wrong_flags("write_only", CL_MEM_WRITE_ONLY),
     wrong_flags("alloc_host_ptr", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR),
     wrong_flags("host_read_only", CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY),
     wrong_flags("unknown_flag", default_flags | unassigned_bit),
     {.name = "properties",
      .allowed = {CL_INVALID_VALUE},
      .rule = "No property is defined, so the list must be NULL.",
      .make =
          [](CreatePipe& c) {
            static const cl_pipe_properties list[] = {unassigned_name, 1, 0};
            c.properties = list;
          }},
     {.name = "zero_packet_size",
      .allowed = {CL_INVALID_PIPE_SIZE},
      .rule = "A packet has at least one byte.",
      .make = [](CreatePipe& c) { c.packet_size = 0; }},
     {.name = "zero_packets",
      .allowed = {CL_INVALID_PIPE_SIZE},
      .rule = "A pipe holds at least one packet.",
      .make = [](CreatePipe& c) { c.max_packets = 0; }},
     {.name = "packet_too_large",
      .allowed = {CL_INVALID_PIPE_SIZE},
      .rule = "A packet cannot exceed CL_DEVICE_PIPE_MAX_PACKET_SIZE.",
      .make = [](CreatePipe& c) { c.packet_size = largest_packet(c.t) + 1; },
      .prepare = [](CreatePipe& c) { c.max_packets = 1; }}}};

struct GetPipeInfo : Call {
  using Call::Call;
  Answer make() override {
    cl_uint value = 0;
    return {clGetPipeInfo(object(), name, sizeof value, &value, nullptr)};
  }

  cl::Memory object = CreatePipe(t).pipe();
  cl_pipe_info name = CL_PIPE_PACKET_SIZE;
};

const RegisterMistakes<GetPipeInfo> query_mistakes{
    {.name = "api.get_pipe_info", .function = "clGetPipeInfo"},
    {{.name = "null_pipe",
      .allowed = {CL_INVALID_MEM_OBJECT},
      .rule = "The pipe must be valid.",
      .make = [](GetPipeInfo& c) { c.object = cl::Memory(); }},
     {.name = "buffer",
      .allowed = {CL_INVALID_MEM_OBJECT},
      .rule = "The memory object must be a pipe.",
      .make = [](GetPipeInfo& c) { c.object = cl::Buffer(c.t.context(), CL_MEM_READ_WRITE, 64); }},
     {.name = "unknown_name",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The name must be one of the function's queries.",
      .make = [](GetPipeInfo& c) { c.name = unassigned_name; }}}};

}  // namespace
}  // namespace utest::platform
