// The ways to build on the project: extra folders, CTest, installing, archives and FetchContent.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

using testing::ContainsRegex;

class Packaging : public ShellTest {
 protected:
  /// Configures `source` in `build`, which takes the project's objects from the build under test.
  [[nodiscard]] Finished configure(const std::string& source, const std::string& options) const {
    return sh("cmake -C '" UTEST_BUILD_DIR "/same_tools.cmake' -B build -S " + source + " " +
              options);
  }
  [[nodiscard]] std::string compile_command(const std::string& file) const {
    return sh("grep '\"command\".*/" + file + "' build/compile_commands.json").out;
  }

  /// Both routes must give the outside project the same runners and tests, and none of our flags.
  void expect_outside_project_works(const std::string& options) const {
    ASSERT_THAT(configure("\"$SOURCE\"/utest/selftest/samples/outside", options), Exits(0));
    ASSERT_THAT(sh("cmake --build build"), Exits(0));
    EXPECT_EQ(sh("build/utest_run --list").out, "classic.adds_one\n");
    EXPECT_THAT(sh("build/utest_run --icd \"$MOCK\""), Prints(0, "1 passed"));
    EXPECT_EQ(sh("build/with_suites --list").out, sh("utest_run --list").out);
    EXPECT_THAT(sh("build/with_suites --icd \"$MOCK\" smoke.launch"), Prints(0, "1 passed"));
    EXPECT_THAT(sh("ldd build/utest_run").out,
                AllOf(HasSubstr("libc.so"), Not(HasSubstr("libstdc++"))));
    EXPECT_THAT(sh("OCL_ICD_VENDORS=\"$MOCK\" ctest --test-dir build").out,
                AllOf(HasSubstr("utest_run.classic"), HasSubstr("0 tests failed out of 1")));
    EXPECT_THAT(read("build/CMakeCache.txt"), HasSubstr("CMAKE_BUILD_TYPE:STRING=\n"));
    EXPECT_THAT(compile_command("bystander.cpp"),
                AllOf(HasSubstr(" -c "), Not(ContainsRegex("-Wextra|-std=|-Og|-UNDEBUG| -I"))));
  }
};

TEST_F(Packaging, ExtraFoldersBecomeLabelledCTestTests) {
  // A copy of Beignet's folder holds a harness and programs, none of which may be compiled.
  write("my copy/utest_helper.hpp", "#ifndef __UTEST_HELPER_HPP__\n#error not ours\n#endif\n");
  write("my copy/utest_helper.cpp", "#error the harness");
  write("my copy/program.cpp", "#error a program\nint\nmain(void) {}");
  write("my copy/unwanted.cpp", "#error excluded");
  write("my copy/old.cpp", R"(#include "utest_helper.hpp"
      static void old() { int unused; bool ran = false; assert(ran = true); OCL_ASSERT(ran); }
      MAKE_UTEST_FROM_FUNCTION(old);)");
  ASSERT_THAT(configure("\"$SOURCE\"", R"(-DCMAKE_BUILD_TYPE=Release -DUTEST_WERROR=ON \
      -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DUTEST_EXTRA_EXCLUDE=unwanted \
      -DUTEST_EXTRA_DIRS="my copy;$SOURCE/utest/selftest/samples/other_vendor" \
      -DUTEST_CTEST_ARGUMENTS="--icd '$MOCK'")"),
              Exits(0));
  EXPECT_THAT(sh("ctest --test-dir build"), Not(Exits(0))) << "nothing is built yet";
  ASSERT_THAT(sh("cmake --build build --target utest_run"), Exits(0));

  const Finished run = sh("ctest --test-dir build -L '^(smoke|classic|acme|failing|skipped)$'");
  EXPECT_THAT(run.out, HasSubstr("1 tests failed out of 5"));
  EXPECT_THAT(run.out, ContainsRegex("utest_run.failing [.]+\\*+Failed"));
  EXPECT_THAT(run.out, ContainsRegex("utest_run.skipped [.]+\\*+Skipped"));
  EXPECT_THAT(sh("ctest --test-dir build -N -V -L workload").out,
              HasSubstr(UTEST_SOURCE_DIR "/baselines"));
  EXPECT_EQ(sh("ctest --test-dir build -N | sed -n 's/.*: utest_run.//p'").out,
            sh("build/utest_run --list | cut -d. -f1 | uniq").out);
}

TEST_F(Packaging, AMissingFolderIsAnError) {
  const Finished run = configure("\"$SOURCE\"", "-DUTEST_EXTRA_DIRS=nowhere");
  EXPECT_THAT(run, Exits(1));
  EXPECT_THAT(run.err, AllOf(HasSubstr("There is no folder"), HasSubstr("/nowhere")));
}

TEST_F(Packaging, AnInstallationCanBeMovedAndBuiltUpon) {
  ASSERT_THAT(sh("cmake --install '" UTEST_BUILD_DIR "' --prefix first && mv first moved"),
              Exits(0));
  EXPECT_THAT(sh("moved/bin/utest_run --icd \"$MOCK\" --baseline moved/share/ocl-utest/baselines "
                 "--out out smoke"),
              Prints(0, " 0 failed"));
  EXPECT_THAT(sh("moved/bin/utest_report --help && moved/bin/utest_apply --help"), Exits(0));
  EXPECT_THAT(sh("moved/bin/utest_mutate --device 0 --out mutation --tests smoke.platform "
                 "--min-score 0 spec.api.platform_info.version_format"),
              Prints(0, "0 invalid, 0 not judged"));
  EXPECT_TRUE(exists("moved/share/doc/ocl-utest/docs/packaging.md"));
  EXPECT_THAT(sh("grep -rF -e \"$SOURCE\" -e '" UTEST_BUILD_DIR "' --include='*.cmake' moved"),
              Exits(1));
  expect_outside_project_works("-DCMAKE_PREFIX_PATH=\"$PWD\"/moved");
}

TEST_F(Packaging, FetchContentBringsOnlyTheLibraries) {
  if (!has_program("git")) GTEST_SKIP() << "needs git";
  // Of the working tree, so that changes which are not yet committed are tested too.
  ASSERT_THAT(sh(R"(git init -q -b main origin && cd origin &&
      cp -r "$SOURCE"/{CMakeLists.txt,baselines,include,kernels,reference,tools,utest} . &&
      git add . && git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm copy)"),
              Exits(0));
  expect_outside_project_works("-DURL=file://\"$PWD\"/origin -DUTEST_SELF_TESTS=ON");
  EXPECT_THAT(sh("cmake --install build --prefix installed"), Exits(0));
  EXPECT_FALSE(exists("installed"));
  EXPECT_FALSE(exists("build/CPackConfig.cmake"));
}

TEST_F(Packaging, TheArchivesHoldProgramsThatRun) {
  if (!has_program("dpkg-shlibdeps")) GTEST_SKIP() << "needs dpkg-shlibdeps";
  ASSERT_THAT(sh("cpack --config '" UTEST_BUILD_DIR "/CPackConfig.cmake' -B ."), Exits(0));
  ASSERT_THAT(sh("mkdir tar && tar xf ocl-utest-*.tar.gz -C tar --strip-components=1 && "
                 "dpkg-deb --extract ocl-utest_*.deb deb"),
              Exits(0));
  for (const std::string prefix : {"tar", "deb/usr"}) {
    EXPECT_THAT(sh(prefix + "/bin/utest_run --icd \"$MOCK\" smoke"), Prints(0, " 0 failed"));
    EXPECT_TRUE(exists(prefix + "/include/ocl-utest/utest_helper.hpp"));
    EXPECT_TRUE(exists(prefix + "/share/ocl-utest/baselines/pocl-3.1.csv"));
  }
  EXPECT_THAT(sh("dpkg-deb --field ocl-utest_*.deb Depends").out,
              AllOf(HasSubstr("libc6"), HasSubstr("libpng"), HasSubstr("libopencl1"),
                    Not(HasSubstr("libstdc++"))));
}

}  // namespace
}  // namespace utest
