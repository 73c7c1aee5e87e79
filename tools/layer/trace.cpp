#include "tools/layer/trace.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <unordered_set>

#include "tools/layer/scored_fault.hpp"

namespace utest::layer::trace {
namespace {

struct Trace {
  std::string programs_folder;
  int file;
  const char* running_test;
  std::mutex mutex{};
  std::unordered_set<std::string> lines{};
};

/// Never freed, since drivers and their callbacks outlive static objects.
Trace* current = nullptr;

/// A trace with holes would turn catches into survivors.
void check(bool succeeded) {
  if (succeeded) return;
  std::perror("cannot write in $UTEST_FAULT_TRACE");
  std::_Exit(EXIT_FAILURE);
}

void write_all(int file, const std::string& text) {
  check(write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size()));
}

}  // namespace

bool open() {
  const char* variable = std::getenv("UTEST_FAULT_TRACE");
  if (variable == nullptr) return false;
  const std::string folder = std::string(variable) + '/';
  mkdir(folder.c_str(), 0777);
  mkdir((folder + programs_folder_name).c_str(), 0777);
  const int file =
      ::open((folder + file_name).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  check(file >= 0);
  // A worker changes this text in place.
  const char* test = std::getenv("UTEST_RUNNING_TEST");
  current = new Trace{folder + programs_folder_name + '/', file, test == nullptr ? "" : test};
  return true;
}

void note(std::string_view kind, std::string_view text) {
  if (current == nullptr) return;
  std::string line = current->running_test;
  line.append("\t").append(kind).append("\t").append(text).append("\n");
  const std::scoped_lock lock(current->mutex);
  if (current->lines.insert(line).second) write_all(current->file, line);
}

std::string save_program(const std::string& text) {
  std::string digest = digest_text(text);
  const std::string path = current->programs_folder + digest;
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  check(file >= 0);
  write_all(file, text);
  close(file);
  return digest;
}

}  // namespace utest::layer::trace
