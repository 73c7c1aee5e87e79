#include "utest/harness/health.hpp"

#include <array>

#include "utest/test.hpp"

namespace utest {
namespace {

constexpr std::array<cl_uint, 4> sample{1, 20, 300, 4000};

cl::Kernel trivial_kernel(Test& t) {
  return t.kernel("smoke/increment.cl", "increment");
}

void make_queue(Test& t) {
  t.expect(t.queue()() != nullptr, "the queue is not null");
}

void use_buffer(Test& t) {
  t.expect_equal(t.input(sample).read(), sample, {"the buffer"});
}

void use_sub_buffer(Test& t) {
  const Buffer<cl_uint> guarded = t.in_out(sample);
  t.expect_equal(guarded.read(), sample, {"the sub-buffer"});
  guarded.after_launch();
}

void build_kernel(Test& t) {
  t.expect(trivial_kernel(t)() != nullptr, "the kernel is not null");
}

void launch_kernel(Test& t) {
  // Plain buffers, so that a fault in sub-buffers is not taken for one in every launch.
  t.device().set_safeguards(false);
  Buffer<cl_uint> in = t.input(sample);
  Buffer<cl_uint> out = t.in_out(sample);
  t.run(trivial_kernel(t), {sample.size()}, {in, out});
  t.expect_equal(out.read(), std::array<cl_uint, 4>{2, 21, 301, 4001}, {"the kernel's output"});
}

TestCase test_case(const char* name, TestBody body) {
  return {{.name = name}, std::move(body), Location::here()};
}

}  // namespace

const std::vector<HealthCheck>& health_checks() {
  static const std::vector<HealthCheck> checks = {
      {Ability::context, "make a context and a queue", false, test_case("context", make_queue)},
      {Ability::buffer, "write and read a buffer", false, test_case("buffer", use_buffer)},
      {Ability::sub_buffer, "use a sub-buffer", false, test_case("sub_buffer", use_sub_buffer)},
      {Ability::build, "build a trivial kernel", true, test_case("build", build_kernel)},
      {Ability::launch, "run a trivial kernel", true, test_case("launch", launch_kernel)},
  };
  return checks;
}

}  // namespace utest
