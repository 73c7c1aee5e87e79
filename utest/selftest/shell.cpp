#include "utest/selftest/shell.hpp"

#include <sys/wait.h>

#include "utest/harness/input_file.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/results_file.hpp"

namespace utest {

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  return stream << "status " << finished.status << "\n--- standard output\n"
                << finished.out.substr(0, 6000) << "--- standard error\n"
                << finished.err.substr(0, 6000);
}

Finished ShellTest::sh(const std::string& command) const {
  const std::string build = UTEST_BUILD_DIR;
  std::filesystem::create_directories(path("tmp"));
  const std::string line = shell_command(
      {"env", "-C", folder_.path(), "PATH=" + build + ":" + std::getenv("PATH"),
       "TMPDIR=" + path("tmp").string(), "MOCK=" + build + "/libmock_driver_1.so",
       "NEW_MOCK=" + build + "/libmock_driver_2.so", "SHIM=" + build + "/libfault_shim.so",
       std::string("SOURCE=") + UTEST_SOURCE_DIR, "bash", "-c",
       "set -o pipefail; {\n" + command + "\n} >.out 2>.err </dev/null; exit"});
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

Finished ShellTest::fixture(const std::string& arguments, const std::string& variables) const {
  const bool has_choice = arguments.find("--repro") != std::string::npos ||
                          arguments.find("--in-process") != std::string::npos;
  return sh(variables + " utest_fixture --icd \"$MOCK\" --out out " +
            (has_choice ? "" : "--repro none ") + arguments);
}

void ShellTest::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(path(name).parent_path());
  write_file(path(name), content);
}

std::string ShellTest::read(const std::string& name) const {
  const Bytes content = InputFile(path(name)).read_all(256);
  return {content.begin(), content.end()};
}

Results ShellTest::results(const std::string& folder) const {
  return read_results(path(folder) / results_file_name).results;
}

TestRecord ShellTest::record(const std::string& name) const {
  const Results all = results();
  const TestRecord* found = all.find(all.devices().at(0).id, name);
  if (found == nullptr) throw std::runtime_error("there is no record of " + name);
  return *found;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

}  // namespace utest
