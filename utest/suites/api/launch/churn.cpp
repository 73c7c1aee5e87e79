// Thousands of objects of each kind are made, used and released, by one thread and by several.
#include <algorithm>
#include <numeric>

#include "utest/suites/api/launch/support.hpp"

namespace utest::launching {
namespace {

/// What objects are made from. Threads may share it.
struct Workshop {
  cl_platform_id platform;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  cl::Buffer table;  ///< Holds its own index in each word.
  std::size_t alignment;
  cl::Program program{};
};

/// Owns an object, and uses it to get back the value that it was made with.
using Probe = std::function<cl_uint()>;

constexpr cl_uint value_count = 1 << 14;
constexpr cl_uint no_value = 0xDEAD'BEEF;

cl_uint read_word(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t index = 0) {
  cl_uint word = no_value;
  queue.enqueueReadBuffer(buffer, CL_TRUE, index * sizeof word, sizeof word, &word);
  return word;
}

cl::Buffer word_buffer(const cl::Context& context, cl_uint value) {
  return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof value, &value};
}

cl::CommandQueue plain_queue(const cl::Context& context, const cl::Device& device) {
  cl_int status = status_not_written;
  cl::CommandQueue queue(clCreateCommandQueue(context(), device(), 0, &status));
  check_call(status, "clCreateCommandQueue");
  return queue;
}

Probe new_buffer(const Workshop& shop, cl_uint value) {
  std::vector<cl_uint> words(1 + value % 1000);
  words.back() = value;
  const cl::Buffer buffer(shop.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                          words.size() * sizeof value, words.data());
  return [&shop, buffer, last = words.size() - 1] { return read_word(shop.queue, buffer, last); };
}

Probe new_sub_buffer(const Workshop& shop, cl_uint value) {
  const std::size_t rest = value * sizeof value % shop.alignment;
  const cl_buffer_region region{value * sizeof value - rest, rest + sizeof value};
  cl::Buffer parent = shop.table;
  const cl::Buffer part = parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  return [&shop, part, rest] { return read_word(shop.queue, part, rest / sizeof(cl_uint)); };
}

Probe new_mapping(const Workshop& shop, cl_uint value) {
  const cl::Buffer buffer = word_buffer(shop.context, value);
  void* mapped = shop.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, sizeof value);
  return [&shop, buffer, mapped] {
    const cl_uint word = *static_cast<const cl_uint*>(mapped);
    shop.queue.enqueueUnmapMemObject(buffer, mapped);
    return word;
  };
}

Probe new_image(const Workshop& shop, cl_uint value) {
  const cl::Image2D image = make_image(shop.context, CL_MEM_READ_ONLY, {0, 0, 0, value});
  return [&shop, image] { return first_pixel(shop.queue, image).back(); };
}

Probe new_sampler(const Workshop& shop, cl_uint value) {
  // The five addressing modes are consecutive numbers.
  const cl_uint mode = value % 5;
  const cl::Sampler sampler = make_sampler(shop.context, CL_ADDRESS_NONE + mode, CL_TRUE);
  return [sampler, rest = value - mode] {
    return rest + sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>() - CL_ADDRESS_NONE;
  };
}

Probe new_queue(const Workshop& shop, cl_uint value) {
  const cl::CommandQueue queue = plain_queue(shop.context, shop.device);
  return [&shop, queue, value] { return read_word(queue, shop.table, value); };
}

Probe new_context(const Workshop& shop, cl_uint value) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(shop.platform), 0};
  const cl::Context context(shop.device, properties.data());
  const cl::Buffer buffer = word_buffer(context, value);
  return [&shop, context, buffer] { return read_word(plain_queue(context, shop.device), buffer); };
}

Probe read_after(const Workshop& shop, cl_uint value, const std::vector<cl::Event>& wait_list) {
  // The word outlives the command, even if nobody asks for it.
  const std::shared_ptr<cl_uint> word(new cl_uint(no_value), [&shop](const cl_uint* unused) {
    clFinish(shop.queue());
    delete unused;
  });
  cl::Event event;
  shop.queue.enqueueReadBuffer(shop.table, CL_FALSE, value * sizeof value, sizeof value, word.get(),
                               &wait_list, &event);
  return [word, event] {
    wait_for({event});
    return *word;
  };
}

Probe new_event(const Workshop& shop, cl_uint value) {
  return read_after(shop, value, {});
}

Probe new_user_event(const Workshop& shop, cl_uint value) {
  cl::UserEvent event(shop.context);
  Probe probe = read_after(shop, value, {event});
  event.setStatus(CL_COMPLETE);
  return probe;
}

Probe probe_of_store(const Workshop& shop, const cl::Kernel& kernel, const cl::Buffer& out) {
  return [&shop, kernel, out] {
    shop.queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1}, {1});
    return read_word(shop.queue, out);
  };
}

Probe new_kernel(const Workshop& shop, cl_uint value) {
  const cl::Kernel kernel(shop.program, "store");
  const cl::Buffer out = word_buffer(shop.context, no_value);
  set_arguments(kernel, {out, value});
  return probe_of_store(shop, kernel, out);
}

Probe new_clone(const Workshop& shop, cl_uint value) {
  cl::Kernel original(shop.program, "store");
  const cl::Buffer out = word_buffer(shop.context, no_value);
  set_arguments(original, {out, value});
  const cl::Kernel clone = original.clone();
  set_arguments(original, {no_value}, 1);
  return probe_of_store(shop, clone, out);
}

Probe new_source_program(const Workshop& shop, cl_uint value) {
  const cl::Program program(shop.context, "// " + std::to_string(value) + "\n");
  return [program] { return std::stoul(program.getInfo<CL_PROGRAM_SOURCE>().substr(2)); };
}

Probe new_built_program(const Workshop& shop, cl_uint value) {
  const cl::Program program(shop.context, shop.program.getInfo<CL_PROGRAM_SOURCE>());
  const std::string options = "-DBUILT_IN_VALUE=" + std::to_string(value);
  check_call(clBuildProgram(program(), 1, &shop.device(), options.c_str(), nullptr, nullptr),
             "clBuildProgram");
  const cl::Kernel kernel(program, "store");
  const cl::Buffer out = word_buffer(shop.context, no_value);
  set_arguments(kernel, {out, cl_uint{0}});
  return probe_of_store(shop, kernel, out);
}

struct ObjectKind {
  std::string name;
  Probe (*make)(const Workshop&, cl_uint value);
  bool uses_program = false;
  bool compiles = false;
  /// One round can take a large part of a second, so the rounds end after a while.
  bool has_time_limit = false;
  std::vector<Requirement> needs{};
};

const std::vector<ObjectKind> object_kinds{
    {.name = "buffer", .make = new_buffer},
    {.name = "sub_buffer", .make = new_sub_buffer},
    {.name = "mapping", .make = new_mapping},
    {.name = "image", .make = new_image, .needs = {needs::images()}},
    {.name = "sampler", .make = new_sampler, .needs = {needs::images()}},
    {.name = "queue", .make = new_queue, .has_time_limit = true},
    {.name = "context", .make = new_context, .has_time_limit = true},
    {.name = "event", .make = new_event},
    {.name = "user_event", .make = new_user_event},
    {.name = "kernel", .make = new_kernel, .uses_program = true},
    {.name = "clone", .make = new_clone, .uses_program = true, .needs = {needs::opencl(2, 1)}},
    {.name = "source_program", .make = new_source_program},
    {.name = "built_program", .make = new_built_program, .uses_program = true, .compiles = true},
};

Workshop open_workshop(Test& t, const ObjectKind& kind) {
  if (kind.compiles) t.require_online_compiler();
  std::vector<cl_uint> indices(value_count);
  std::iota(indices.begin(), indices.end(), 0);
  Workshop shop{.platform = t.device().platform(),
                .device = cl::Device(t.device().id(), true),
                .context = t.context(),
                .queue = t.queue(),
                .table = t.input(indices).handle(),
                .alignment = t.capabilities().base_address_alignment};
  if (kind.uses_program) shop.program = t.device().build(load_source("api/launch/host_threads.cl"));
  return shop;
}

/// One thread's rounds. A few objects live at a time, and they go in another order than they came.
struct Churn {
  Churn(Test& t, const ObjectKind& kind, std::size_t rounds)
      : kind(kind), time_limit(t.by_level(1, 3, 30)) {
    for (std::size_t round = 0; round < rounds; ++round)
      values.push_back(t.random().between(0, value_count - 1));
  }

  void run(const Workshop& shop, const std::function<void()>& on_round) {
    const auto end = std::chrono::steady_clock::now() + time_limit;
    std::vector<std::pair<std::size_t, Probe>> living(kind.has_time_limit ? 2 : 7);
    const auto retire = [&](std::pair<std::size_t, Probe>& object) {
      if (object.second) found.at(object.first) = object.second();
      object.second = nullptr;
    };
    for (std::size_t round = 0; round < values.size(); ++round) {
      auto& object = living[values[round] % living.size()];
      retire(object);
      found.push_back(no_value);
      object = {round, kind.make(shop, values[round])};
      on_round();
      if (kind.has_time_limit && std::chrono::steady_clock::now() > end) values.resize(round + 1);
    }
    std::ranges::for_each(living, retire);
  }

  void expect_values(Test& t) const {
    t.expect_equal(found, values, {"what each round's object gave back"});
  }

  const ObjectKind& kind;
  std::chrono::seconds time_limit;
  std::vector<cl_uint> values;
  std::vector<cl_uint> found;
};

std::size_t round_count(Test& t, const ObjectKind& kind) {
  return kind.compiles ? t.by_level(4, 4, 100) : t.by_level(20, 2000, 40'000);
}

void on_one_thread(Test& t, const ObjectKind& kind) {
  const Workshop shop = open_workshop(t, kind);
  Churn churn(t, kind, round_count(t, kind));
  churn.run(shop, [&] { t.device().note_progress(); });
  churn.expect_values(t);
}

const Register churn_tests{{.name = "api.churn",
                            .rule = "Objects work however many came and went before them.",
                            .batch = "api.threads"},
                           object_kinds,
                           on_one_thread};

void on_several_threads(Test& t, const ObjectKind& kind) {
  const Workshop shop = open_workshop(t, kind);
  std::vector<Churn> churns;
  for (cl_uint thread = 0; thread < thread_count; ++thread)
    churns.emplace_back(t, kind, round_count(t, kind) / thread_count);
  const Device& device = t.device();
  on_threads([&](cl_uint thread) { churns[thread].run(shop, [&] { device.note_progress(); }); });
  for (const Churn& churn : churns)
    churn.expect_values(t);
}

const Register thread_tests{
    {.name = "api.threads.create",
     .rule = "Several threads may create, use and release objects of one context at once.",
     .batch = "api.threads"},
    object_kinds,
    on_several_threads};

}  // namespace
}  // namespace utest::launching
