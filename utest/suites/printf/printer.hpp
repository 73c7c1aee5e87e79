// Runs statements that call printf, and reads what they print.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "utest/test.hpp"

namespace utest::printing {

/// The room that each argument has in a Printer's buffer.
inline constexpr std::size_t slot_size = 128;

/// The statements of one test, for cases of kernels/printf/printf_cases.cl.
struct Script {
  std::string test;
  std::vector<std::string> statements;
  std::size_t printed_values = 0;  ///< Roughly, with each element of a vector.
};

/// What `body` prints until the queue has finished.
std::string printed_by(Test& t, const std::function<void()>& body);

/// The stream is the implementation's choice, so a test is skipped if its `probe` prints nothing.
void need_standard_output(Test& t, const std::function<void()>& probe);

class Printer {
 public:
  /// `scripts` are those of the running test's batch.
  Printer(Test& t, const std::vector<Script>& scripts, const std::string& options = "");

  void set_arguments(const Bytes& slots) { arguments_ = t_.input(slots); }

  /// What one work-item prints for a statement of the running test.
  std::string print(std::size_t statement, std::size_t first_slot = 0);

  /// The value of `results[0]` after the last statement.
  [[nodiscard]] cl_int result() const;

 private:
  void launch(cl_uint case_number, cl_uint first_slot);

  Test& t_;
  cl::Kernel kernel_;
  cl_uint first_case_ = 0;
  Buffer<std::uint8_t> arguments_;
  cl::Buffer results_;
};

/// As a C string would be written, without the quotes.
std::string escaped(std::string_view text);

Finding wrong_output(const std::string& statement, std::string_view expected,
                     std::string_view actual);

}  // namespace utest::printing
