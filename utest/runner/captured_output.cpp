#include "utest/runner/captured_output.hpp"

#include <fmt/format.h>

namespace utest {
namespace {

constexpr std::size_t kept_at_each_end = 4096;

}  // namespace

void CapturedOutput::append(std::string_view text) {
  const std::string_view start = text.substr(0, kept_at_each_end - head_.size());
  head_ += start;
  tail_ += text.substr(start.size());
  trim_tail();
}

void CapturedOutput::trim_tail() {
  if (tail_.size() <= kept_at_each_end) return;
  const std::size_t excess = tail_.size() - kept_at_each_end;
  tail_.erase(0, excess);
  dropped_ += excess;
}

std::string CapturedOutput::take() {
  const std::string gap = dropped_ == 0 ? "" : fmt::format("\n[{} bytes left out]\n", dropped_);
  std::string text = head_ + gap + tail_;
  *this = {};
  return text;
}

}  // namespace utest
