// Runs an operation's overloads on a list of cases, each case in each lane.
#pragma once

#include <deque>

#include "reference/builtins/cases.hpp"
#include "reference/builtins/checker.hpp"
#include "utest/builtins/kernel.hpp"

namespace utest::builtins {

class ListRun {
 public:
  /// `cases` are padded.
  ListRun(Test& t, const ref::Operation& operation, const ref::CaseList& cases);

  /// Runs the overload that has this index among the checker's, and keeps its results.
  void run(const BuiltinKernel& kernel, const Overload& overload, std::size_t index);
  void check(ref::Checker& checker) const { checker.check(inputs_, count_, rows_); }

  [[nodiscard]] std::span<const ref::Column> inputs() const { return inputs_; }
  /// The first results of each overload that ran, and then those with the cases in other lanes.
  [[nodiscard]] const std::vector<ref::ResultRow>& rows() const { return rows_; }
  /// Even a function whose results may be anything must store them.
  [[nodiscard]] bool looks_unwritten(std::size_t overload) const;

 private:
  Test& t_;
  const ref::Operation& operation_;
  std::size_t count_;
  std::deque<Bytes> storage_;
  std::vector<ref::Column> inputs_;
  std::vector<RawBuffer> arguments_;
  std::vector<ref::ResultRow> rows_;
};

}  // namespace utest::builtins
