#pragma once

#include <string>
#include <string_view>

namespace utest {

/// The start and the end of what a process printed. A flood costs no more memory than that.
class CapturedOutput {
 public:
  void append(std::string_view text);
  /// Returns what was kept, and starts afresh.
  std::string take();

 private:
  void trim_tail();

  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

}  // namespace utest
