// What the files behind the classic API share.
#pragma once

#include <string>

#include "utest/test.hpp"

namespace utest::classic {

struct Running {
  Test* test = nullptr;
  bool keep_program = false;
  bool has_queried = false;    ///< It has asked the platform or the device about itself.
  bool has_checked = false;    ///< It has checked anything else.
  bool wants_c_2_0 = false;    ///< cl_check_ocl20 has told it that OpenCL C 2.0 is there.
  std::string failed_probe{};  ///< Its reason, until a later check shows that the test went on.
  Source program_source{};     ///< Of `program`, if cl_kernel_init built it.
};

extern Running running;

/// load_source, in the version of OpenCL C that the running test has probed for.
Source source_for_test(const char* file_name, const char* options);

void count_checks(std::size_t count);
[[noreturn]] void fail(Finding finding, Location where);

}  // namespace utest::classic
