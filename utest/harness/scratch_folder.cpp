#include "utest/harness/scratch_folder.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "utest/harness/setup_error.hpp"

namespace utest {

ScratchFolder::ScratchFolder() {
  const char* variable = std::getenv("TMPDIR");
  const std::filesystem::path parent = variable != nullptr && *variable != 0 ? variable : "/tmp";
  std::string name = std::filesystem::absolute(parent / "ocl-utest-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw SetupError(fmt::format("cannot make a folder in {}: {}. Set TMPDIR to a writable folder",
                                 parent.string(), std::strerror(errno)));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace utest
