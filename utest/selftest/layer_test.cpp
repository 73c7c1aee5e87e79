// Each fault of tools/layer is caught by its test, and each entry point has such a fault.
#include <algorithm>
#include <sstream>

#include "tools/layer/fault.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace layer {
void PrintTo(const Fault& fault, std::ostream* stream) {
  *stream << fault.name;
}
}  // namespace layer

namespace {

class LayerFault : public ShellTest, public testing::WithParamInterface<layer::Fault> {
 protected:
  Finished run(const std::string& variables) const {
    return sh("OPENCL_LAYERS=" UTEST_BUILD_DIR "/libfault_layer.so " + variables +
              " utest_run --device 0 -j1 --timeout 20 " + GetParam().caught_by);
  }
};

TEST_P(LayerFault, IsCaught) {
  const Finished without_fault = run("");
  ASSERT_NE(without_fault.status, 2) << without_fault;
  if (without_fault.status != 0) GTEST_SKIP() << "This driver does not pass the test anyway.";
  const Finished with_fault = run("UTEST_FAULT=" + GetParam().name);
  EXPECT_THAT(with_fault, Exits(1));
}

INSTANTIATE_TEST_SUITE_P(Faults, LayerFault, testing::ValuesIn(layer::all_faults()));

using EntryPoints = ShellTest;

TEST_F(EntryPoints, EachInTheHeaderHasATestOfItsEffect) {
  std::istringstream functions(
      sh("grep -oE '^cl[A-Z][A-Za-z0-9]+' " UTEST_OPENCL_HEADERS "/CL/cl.h | sort -u").out);
  std::size_t count = 0;
  for (std::string function; functions >> function; ++count) {
    if (function == "clSetCommandQueueProperty") continue;  // OpenCL 1.1 removed it.
    const auto is_its_fault = [&](const layer::Fault& fault) {
      return fault.name == function + "_without_effect" || fault.name == function + "_always_fails";
    };
    EXPECT_TRUE(std::ranges::any_of(layer::all_faults(), is_its_fault)) << function;
  }
  EXPECT_GT(count, 100U);
}

}  // namespace
}  // namespace utest
