// Checks several overloads' results for the same cases, with one reference value for all.
#pragma once

#include <map>

#include "reference/builtins/builtin.hpp"

namespace ref {

struct Example {
  std::vector<Bits> inputs;
  std::vector<Bits> outputs;
  Judgement judgement;
  std::size_t lane = 0;
  std::vector<Bits> whole_call{};  ///< The inputs of every lane, one case after another.
};

struct Flaws {
  std::uint64_t count = 0;
  Example first;
};

/// What is known of one overload.
struct Score {
  std::uint64_t checked = 0;
  std::map<Flaw, Flaws> flaws;
  std::optional<Example> worst;  ///< The result that is nearest to its limit without passing it.

  [[nodiscard]] std::uint64_t wrong() const;
  void add(const Score& other);
};

/// One overload's results for all the cases.
struct ResultRow {
  std::size_t overload;
  int width;
  std::size_t first_lane;  ///< Of the first case.
  std::vector<Column> outputs;
};

/// Each thread needs its own.
class Checker {
 public:
  Checker(const Operation& operation, const Arithmetic& arithmetic, std::size_t overloads);

  /// An overload is checked no further once it has `max_wrong` wrong results.
  void check(std::span<const Column> inputs, std::size_t count, std::span<const ResultRow> rows,
             std::uint64_t max_wrong = UINT64_MAX);

  [[nodiscard]] const std::vector<Score>& scores() const { return scores_; }
  [[nodiscard]] Judgement judge(std::span<const Bits> inputs, std::span<const Bits> outputs) const;

 private:
  struct Judged {
    std::vector<Bits> outputs;
    Judgement judgement;
  };

  void check_block(std::size_t start, std::size_t count, std::span<const ResultRow> rows,
                   std::uint64_t max_wrong);
  void screen(const ResultRow& row, std::size_t start);
  const Judged& judged(const ResultRow& row, std::size_t index);
  void record(const ResultRow& row, std::size_t index);

  std::unique_ptr<Oracle> oracle_;
  std::vector<Score> scores_;
  std::span<const Column> inputs_;
  std::size_t case_count_ = 0;
  std::vector<Column> block_columns_;
  Screening screening_;
  std::map<std::size_t, Judged> judged_;  ///< By case, within the current block.
};

}  // namespace ref
