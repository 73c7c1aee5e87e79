// Runs the programs as a user does: from a shell, in an empty folder.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "utest/harness/scratch_folder.hpp"
#include "utest/report/results.hpp"

namespace utest {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Finished {
  int status;  ///< 128 and the number of the signal, if one ended it.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Finished& finished);

MATCHER_P(Exits, status, "") {
  return arg.status == status;
}
MATCHER_P2(Prints, status, text, "") {
  return arg.status == status && arg.out.find(text) != std::string::npos;
}
MATCHER_P(Refuses, text, "") {
  return arg.status == 2 && arg.err.find(text) != std::string::npos;
}

class ShellTest : public testing::Test {
 protected:
  /// The programs are on the PATH. $MOCK and $NEW_MOCK are two builds of the mock driver, $SHIM is
  /// the library of planted faults, and $SOURCE the top of the source tree.
  [[nodiscard]] Finished sh(const std::string& command) const;
  /// utest_fixture on the mock driver, with its results in `out`. No reproducers unless asked for.
  [[nodiscard]] Finished fixture(const std::string& arguments,
                                 const std::string& variables = "") const;

  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return folder_.path() / name;
  }
  void write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool exists(const std::string& name) const {
    return std::filesystem::exists(path(name));
  }
  [[nodiscard]] bool has_program(const std::string& name) const {
    return sh("command -v " + name).status == 0;
  }

  [[nodiscard]] Results results(const std::string& folder = "out") const;
  /// The test's last record in `out`, on the first device.
  [[nodiscard]] TestRecord record(const std::string& name) const;

 private:
  ScratchFolder folder_;
};

std::size_t occurrences(std::string_view text, std::string_view part);

}  // namespace utest
