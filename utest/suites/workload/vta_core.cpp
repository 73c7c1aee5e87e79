#include "utest/workloads/vta_core.hpp"

#include <fmt/format.h>

#include "reference/vta/matmul.hpp"
#include "reference/vta/programs.hpp"
#include "utest/suites/workload/common.hpp"

namespace utest {
namespace {

using namespace ref::vta;

constexpr Workload workload{
    "vta_core",
    "A program from a binary works like its source, and pointer arguments may be one buffer."};

constexpr Region whole_arena{0, Job::arena_size};

/// Returns the device's arena, having compared all of it with the simulator's.
Bytes run_job(Test& t, const Job& job) {
  const Bytes expected = job.simulate();
  VtaCore core(t.device(), Job::arena_size);
  core.load(job);
  for (const Program& program : job.programs())
    core.run(program);
  Bytes arena = core.read(whole_arena);
  t.expect_equal(arena, expected, {"the arena"});
  return arena;
}

struct MatmulCase {
  MatmulCase(std::uint32_t m, std::uint32_t k, std::uint32_t n)
      : shape{m, k, n}, name(fmt::format("{}x{}x{}", m, k, n)) {}
  MatmulShape shape;
  std::string name;
};

void matmul(Test& t, const MatmulCase& row) {
  const Job job = matmul_job(row.shape);
  const Bytes arena = run_job(t, job);
  t.expect_equal(job.output_in(arena), matmul_result(row.shape), {"the product", row.shape.n});
}

struct AluCase {
  const char* name;
  AluOp op;
};

void alu(Test& t, const AluCase& row) {
  run_job(t, alu_job(row.op));
}

struct Case {
  const char* name;
  Job (*make)();
};

void run_case(Test& t, const Case& row) {
  run_job(t, row.make());
}

void bench(Test& t) {
  const Job job = matmul_job({32, 64, 64}, t.level() == Level::minimal ? 1 : 20);
  t.device().set_safeguards(false);
  VtaCore core(t.device(), Job::arena_size);
  Bytes arena;
  Bytes expected;
  const auto on_device = [&] {
    core.write(0, job.arena());
    const Profile kernel = core.run(job.programs().front());
    arena = core.read(whole_arena);
    return kernel.seconds();
  };
  benchmark(t, Job::arena_size, on_device, [&] { expected = job.simulate(); });
  t.expect_equal(arena, expected, {"the arena"});
}

const Register matmul_tests{
    workload.test("matmul"), {MatmulCase{1, 16, 16}, {4, 32, 32}, {5, 48, 32}}, matmul};
const Register alu_tests{workload.test("alu"),
                         {AluCase{"min", AluOp::min},
                          {"max", AluOp::max},
                          {"add", AluOp::add},
                          {"shr", AluOp::shr},
                          {"mul", AluOp::mul}},
                         alu};
const Register case_tests{workload.test(),
                          {Case{"padded_load", padded_load_job},
                           {"strided_store", strided_store_job},
                           {"early_finish", early_finish_job},
                           {"store_then_load", store_then_load_job},
                           {"two_programs", two_programs_job}},
                          run_case};
const Register benchmark_test{workload.benchmark(), bench};

}  // namespace
}  // namespace utest
