// The manual's examples are the files that the build compiles, and they pass.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

using Docs = ShellTest;

TEST_F(Docs, ShowTheExamplesAsTheyAre) {
  const std::string page = sh("cat \"$SOURCE\"/docs/writing-tests.md").out;
  for (const std::string file : {"rotate.cl", "typed.cpp", "errors.cpp", "classic.cpp"}) {
    const Finished example = sh("cat \"$SOURCE\"/docs/examples/" + file);
    ASSERT_THAT(example, Exits(0));
    EXPECT_THAT(page, HasSubstr(example.out));
  }
}

TEST_F(Docs, ExamplesPass) {
  EXPECT_THAT(sh("utest_examples --device 0 classic rotate past_the_end"), Prints(0, "3 passed"));
}

TEST_F(Docs, NameOnlyRealTestsForDriverBugs) {
  ASSERT_THAT(sh(R"(sed -n 's/.*| `\(.*\)` |$/\1/p' "$SOURCE"/docs/driver-bugs.md >names)"),
              Exits(0));
  EXPECT_THAT(sh("test -s names && utest_run --list @names"), Exits(0));
}

}  // namespace
}  // namespace utest
