#include "reference/builtins/checker.hpp"

#include <algorithm>
#include <cfenv>

namespace ref {
namespace {

/// A library in the process may have changed the thread's rounding mode, or made it flush.
class DefaultEnvironment {
 public:
  DefaultEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultEnvironment(const DefaultEnvironment&) = delete;
  DefaultEnvironment& operator=(const DefaultEnvironment&) = delete;
  ~DefaultEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

bool have_same_bytes(const ResultRow& one, const ResultRow& other, std::size_t start,
                     std::size_t count) {
  if (one.outputs[0].data == other.outputs[0].data) return true;
  // The columns of a vector result are interleaved, so the first spans them all.
  for (std::size_t index = 0; index < one.outputs.size(); index += one.outputs[index].stride) {
    const Column column = one.outputs[index].from(start);
    if (std::memcmp(column.data, other.outputs[index].from(start).data,
                    count * column.stride * column.type.size()) != 0) {
      return false;
    }
  }
  return true;
}

/// A block is worked on for long enough to hide the wait for the next one's memory.
void prefetch(std::span<const Column> columns, std::size_t start) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t index = 0; index < columns.size(); index += columns[index].stride) {
    const std::uint8_t* end = columns[index].from(start + block_size).data;
    for (const std::uint8_t* line = columns[index].from(start).data; line < end; line += cache_line)
      __builtin_prefetch(line);
  }
}

bool is_worse(const Judgement& judgement, const std::optional<Example>& so_far) {
  const std::optional<Error>& error = judgement.error;
  return error && std::isfinite(error->size) &&
         (!so_far || error->share() > so_far->judgement.error->share());
}

}  // namespace

std::uint64_t Score::wrong() const {
  std::uint64_t total = 0;
  for (const auto& [flaw, found] : flaws)
    total += found.count;
  return total;
}

void Score::add(const Score& other) {
  checked += other.checked;
  for (const auto& [flaw, found] : other.flaws) {
    const auto [mine, is_new] = flaws.emplace(flaw, found);
    if (!is_new) mine->second.count += found.count;
  }
  if (other.worst && is_worse(other.worst->judgement, worst)) worst = other.worst;
}

Checker::Checker(const Operation& operation, const Arithmetic& arithmetic, std::size_t overloads)
    : scores_(overloads) {
  const DefaultEnvironment environment;
  oracle_ = operation.make_oracle(arithmetic);
}

Judgement Checker::judge(std::span<const Bits> inputs, std::span<const Bits> outputs) const {
  const DefaultEnvironment environment;
  return oracle_->judge(inputs, outputs);
}

void Checker::check(std::span<const Column> inputs, std::size_t count,
                    std::span<const ResultRow> rows, std::uint64_t max_wrong) {
  const DefaultEnvironment environment;
  inputs_ = inputs;
  case_count_ = count;
  for (std::size_t start = 0; start < count; start += block_size) {
    if (start + 2 * block_size <= count) {
      prefetch(inputs, start + block_size);
      prefetch(rows.front().outputs, start + block_size);
    }
    check_block(start, std::min(block_size, count - start), rows, max_wrong);
  }
}

void Checker::check_block(std::size_t start, std::size_t count, std::span<const ResultRow> rows,
                          std::uint64_t max_wrong) {
  block_columns_.clear();
  for (const Column& column : inputs_)
    block_columns_.push_back(column.from(start));
  oracle_->load(block_columns_, count);
  judged_.clear();

  const ResultRow* screened = nullptr;
  for (const ResultRow& row : rows) {
    Score& score = scores_[row.overload];
    if (score.wrong() >= max_wrong) continue;
    if (screened == nullptr || !have_same_bytes(row, *screened, start, count)) {
      screen(row, start);
      screened = &row;
    }
    score.checked += count;
    for (const std::size_t doubtful : screening_.doubtful)
      record(row, start + doubtful);
  }
}

void Checker::screen(const ResultRow& row, std::size_t start) {
  block_columns_.clear();
  for (const Column& column : row.outputs)
    block_columns_.push_back(column.from(start));
  screening_.worst.reset();
  oracle_->screen(block_columns_, screening_);
  // The screen's figure is an estimate, so the exact judge measures each new record.
  const std::optional<std::size_t> worst = screening_.worst;
  if (worst && std::ranges::count(screening_.doubtful, *worst) == 0) record(row, start + *worst);
}

const Checker::Judged& Checker::judged(const ResultRow& row, std::size_t index) {
  Judged& known = judged_[index];
  std::vector<Bits> outputs = case_at(row.outputs, index);
  if (known.outputs != outputs) {
    known.judgement = oracle_->judge(case_at(inputs_, index), outputs);
    known.outputs = std::move(outputs);
  }
  return known;
}

void Checker::record(const ResultRow& row, std::size_t index) {
  const auto& [outputs, judgement] = judged(row, index);
  Score& score = scores_[row.overload];
  if (judgement.flaw == Flaw::none) {
    if (is_worse(judgement, score.worst))
      score.worst = {case_at(inputs_, index), outputs, judgement};
    return;
  }
  Flaws& flaws = score.flaws[judgement.flaw];
  if (++flaws.count > 1) return;

  const std::size_t lane = (row.first_lane + index) % row.width;
  flaws.first = {case_at(inputs_, index), outputs, judgement, lane};
  for (int other = 0; other < row.width; ++other) {
    const std::vector<Bits> inputs =
        case_at(inputs_, (index + row.width * case_count_ - lane + other) % case_count_);
    flaws.first.whole_call.insert(flaws.first.whole_call.end(), inputs.begin(), inputs.end());
  }
}

}  // namespace ref
