// The inputs that an operation is tried on.
#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

/// Every width divides it. A uniform argument is the same throughout each run of so many cases.
inline constexpr std::size_t cases_per_run = 48;

/// The inputs of one case after another.
using CaseList = std::vector<Bits>;

/// Special values crossed with each other, every binade, and a random sample, all shuffled so that
/// neighbours are unlike. With a `limit`, only about so many of them.
CaseList chosen_cases(const Operation& operation, std::uint64_t seed, std::size_t limit = SIZE_MAX);

/// Repeats some cases, until their number suits `lane_repeats`.
CaseList padded(const Operation& operation, CaseList cases);

/// How often a padded list is laid end to end for calls of `width` cases. That puts each case in
/// each lane, since their number has no factor in common with the width. Runs with a uniform
/// argument must stay aligned, and so are used once.
std::size_t lane_repeats(const Operation& operation, int width);

/// A long sequence of cases, of which any part can be made without the others.
class Sweep {
 public:
  /// Every input if there are at most 2^`exhaustive_bits`, and otherwise `samples` random ones.
  Sweep(const Operation& operation, std::uint64_t seed, int exhaustive_bits, std::uint64_t samples);

  [[nodiscard]] bool is_exhaustive() const { return is_exhaustive_; }
  /// A multiple of `cases_per_run`, as are `first` and `count` below.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void write(std::uint64_t first, std::size_t count, std::span<const Column> inputs) const;

 private:
  void enumerate(std::uint64_t first, std::size_t count, std::vector<Lanes<Bits>>& inputs) const;
  void draw(std::uint64_t first, std::size_t count, std::vector<Lanes<Bits>>& inputs) const;
  void adjust(std::size_t count, bool may_sharpen, std::vector<Lanes<Bits>>& inputs) const;

  const Operation& operation_;
  std::vector<Scalar> types_;
  std::vector<bool> is_uniform_;
  std::uint64_t seed_;
  int varying_bits_ = 0;
  std::uint64_t period_ = 0;  ///< How many cases share their uniform arguments, when enumerating.
  bool is_exhaustive_ = false;
  std::uint64_t size_ = 0;
};

/// For each input, whether it belongs to a uniform argument.
std::vector<bool> uniform_inputs(const Operation& operation);

/// Brings a run's cases into the domain. One whose uniform inputs then differ from the first
/// case's becomes a copy of that.
void settle_run(const Operation& operation, const std::vector<bool>& is_uniform,
                const CaseTable& run);

}  // namespace ref
