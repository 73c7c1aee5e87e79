// A case is the body of a kernel and a model of it. The engine builds it in every way that the
// device offers, launches it on several sets of operands, and compares memory with the model's.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "utest/suites/language/builds.hpp"
#include "utest/suites/language/model.hpp"

namespace utest::language {

struct KernelText {
  std::vector<std::string> declarations{};  ///< A program holds each once, however many want it.
  std::string attributes{};
  std::string body{};  ///< It may use what kernels/language/case_prelude.clh declares.
};

struct Case {
  TestInfo info{};
  Dialect dialect{};
  std::function<KernelText()> text{};
  Model model{};
  Word slots = 128;  ///< Words of results for each work-item.
  Word turns = 6;    ///< Launches at the quick level.
  Word required_members = 0;
  /// Rewrites a work-item's operands, if any bits will not do.
  std::function<void(std::span<Word> row, Random&)> shape_operands{};
};

void register_case(Case row, Location where = Location::here());

}  // namespace utest::language
