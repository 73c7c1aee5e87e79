// Runs an operation's overloads on a list of cases, each case in each lane.
#pragma once

#include <deque>

#include "reference/builtins/cases.hpp"
#include "reference/builtins/checker.hpp"
#include "utest/builtins/kernel.hpp"

namespace utest::builtins {

class ListRun {
 public:
  enum class Lanes {
    all,       ///< The cases are padded.
    one_each,  ///< The cases fill whole calls.
  };

  ListRun(Test& t, const ref::Operation& operation, const ref::CaseList& cases,
          Lanes lanes = Lanes::all);

  /// Runs the overload that has this index among the checker's, and keeps its results.
  void run(const BuiltinKernel& kernel, const Overload& overload, std::size_t index);
  void check(ref::Checker& checker) const { checker.check(inputs_, count_, rows_); }

  [[nodiscard]] std::span<const ref::Column> inputs() const { return inputs_; }
  /// The first results of each overload that ran, and then those with the cases in other lanes.
  [[nodiscard]] const std::vector<ref::ResultRow>& rows() const { return rows_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  /// All that was read together with this result.
  [[nodiscard]] std::span<const std::byte> array_around(const std::uint8_t* result) const;
  /// Even a function whose results may be anything must store them.
  [[nodiscard]] bool looks_unwritten(std::size_t overload) const;

 private:
  [[nodiscard]] std::size_t repeats_for(int width) const {
    return lanes_ == Lanes::all ? ref::lane_repeats(operation_, width) : 1;
  }

  Test& t_;
  const ref::Operation& operation_;
  Lanes lanes_;
  std::size_t count_;
  std::deque<Bytes> storage_;
  std::vector<ref::Column> inputs_;
  std::vector<RawBuffer> arguments_;
  std::vector<ref::ResultRow> rows_;
};

}  // namespace utest::builtins
