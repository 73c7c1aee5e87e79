// What a scored fault does to the text of a program.
#pragma once

#include <regex.h>

#include <string>
#include <string_view>

#include "tools/layer/scored_fault.hpp"

namespace utest::layer {

class KernelChange {
 public:
  /// Throws std::invalid_argument for a signature or pattern that it cannot read.
  explicit KernelChange(const Change& change);
  KernelChange(const KernelChange&) = delete;
  KernelChange& operator=(const KernelChange&) = delete;
  ~KernelChange() { regfree(&pattern_); }

  /// Whether a program's text, with its options, has the word or matches the pattern.
  [[nodiscard]] bool is_named_in(const std::string& text) const;
  /// Whether the text may paste the word together from pieces.
  [[nodiscard]] bool may_be_pasted_in(const std::string& text) const;

  /// A placebo's overload only calls the built-in, and any other placebo is empty.
  [[nodiscard]] std::string prelude(bool as_placebo) const;
  [[nodiscard]] std::string rewritten(const std::string& source) const;

 private:
  const Change& change_;
  std::string word_;
  regex_t pattern_{};
};

/// The extensions that the types in an overload's signature need.
std::vector<std::string> extensions_for(const Change& change);

}  // namespace utest::layer
