#include "reference/builtins/cases.hpp"

#include <algorithm>
#include <numeric>

#include "reference/builtins/samples.hpp"

namespace ref {
namespace {

class CaseMaker {
 public:
  CaseMaker(const Operation& operation, std::uint64_t seed)
      : operation_(operation),
        types_(operation.input_types()),
        is_uniform_(uniform_inputs(operation)),
        seed_(seed) {
    for (const Operand& argument : operation.arguments) {
      std::vector<Bits> values = special_values(argument.type);
      values.insert(values.end(), argument.special_values.begin(), argument.special_values.end());
      specials_.insert(specials_.end(), argument.count, values);
    }
  }

  CaseList make(std::size_t limit) {
    const std::size_t group = operation_.has_uniform_argument() ? cases_per_run : 1;
    if (group == 1) {
      add_crossed_specials();
      add_binades();
      add_random_cases();
    } else {
      add_runs();
    }
    const std::size_t stride = group * types_.size();
    for (std::size_t last = cases_.size() / stride - 1; last > 0; --last) {
      const std::size_t other = next() % last;
      std::swap_ranges(&cases_[last * stride], &cases_[last * stride] + stride,
                       &cases_[other * stride]);
    }
    cases_.resize(std::min(cases_.size() / stride, limit / group) * stride);
    for (std::size_t first = 0; first < cases_.size(); first += stride) {
      settle_run(operation_, is_uniform_, {&cases_[first], group, types_.size()});
    }
    return std::move(cases_);
  }

 private:
  std::uint64_t next() { return random_at(seed_, draws_++); }
  Bits pick(const std::vector<Bits>& values) { return values[next() % values.size()]; }

  std::span<Bits> add_random_case() {
    for (const Scalar type : types_)
      cases_.push_back(sample(type, next()));
    return std::span(cases_).last(types_.size());
  }

  void add_cross(const std::vector<std::vector<Bits>>& lists) {
    std::size_t total = 1;
    for (const std::vector<Bits>& list : lists)
      total *= list.size();
    for (std::size_t index = 0; index < total; ++index) {
      std::size_t rest = index;
      for (const std::vector<Bits>& list : lists) {
        cases_.push_back(list[rest % list.size()]);
        rest /= list.size();
      }
    }
  }

  void add_crossed_specials() {
    if (types_.size() <= 2) return add_cross(specials_);
    if (types_.size() == 3)
      add_cross({core_values(types_[0]), core_values(types_[1]), core_values(types_[2])});
    // The others are too many to cross in full.
    for (std::size_t count = 0; count < 6000 / types_.size(); ++count) {
      const std::span<Bits> inputs = add_random_case();
      for (std::size_t input = 0; input < inputs.size(); ++input) {
        if (next() % 4 != 0) inputs[input] = pick(specials_[input]);
      }
    }
    for (const Bits value : specials_[0]) {
      const std::span<Bits> inputs = add_random_case();
      for (std::size_t input = 0; input < inputs.size(); ++input)
        inputs[input] = value & types_[input].mask();
    }
  }

  /// The inputs take turns. The others are of the same binade as often as not.
  void add_binades() {
    if (types_.size() == 1) add_cross({binade_edges(types_[0])});
    const std::size_t turns = types_.size() <= 3 ? types_.size() : 1;
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const Scalar type = types_[turn];
      const Bits low_bits = type.is_float() ? 2 * type.quiet_bit() - 1 : 7;
      for (const Bits value : binade_samples(type, next())) {
        const std::span<Bits> inputs = add_random_case();
        const bool all_alike = next() % 2 == 0;
        for (std::size_t input = 0; all_alike && input < inputs.size(); ++input) {
          if (types_[input] == type)
            inputs[input] = value ^ (next() & (low_bits | type.sign_bit()));
        }
        inputs[turn] = value;
      }
    }
  }

  void add_random_cases() {
    const Scalar first = types_[0];
    const std::vector<Bits>& thresholds = operation_.arguments[0].special_values;
    for (std::size_t count = 0; count < (types_.size() <= 3 ? 2000 : 500); ++count) {
      const std::span<Bits> inputs = add_random_case();
      if (count % 4 == 0 && !thresholds.empty()) {
        // Anywhere near a threshold, from its neighbour to the whole of its binade.
        inputs[0] =
            pick(thresholds) ^
            (next() & first.mask() >> (first.bits - 1 - next() % std::max(first.precision - 1, 7)));
      } else if (count % 4 == 1 && types_.size() == 2 && types_[1] == first) {
        inputs[1] =
            inputs[0] ^ (next() & (first.sign_bit() | 3));  // Equal, opposite, or nearly so.
      } else if (operation_.sharpen) {
        operation_.sharpen({inputs.data(), 1, inputs.size()});
      }
    }
  }

  /// In turn, each special value of the uniform inputs meets each of the others.
  void add_runs() {
    constexpr std::size_t special_runs = 256;
    constexpr std::size_t random_runs = 64;
    const std::size_t first_uniform = std::ranges::find(is_uniform_, true) - is_uniform_.begin();
    const std::vector<Bits>& leading = specials_[first_uniform];
    for (std::size_t run = 0; run < special_runs + random_runs; ++run) {
      const bool is_special = run < special_runs;
      const std::span<Bits> first = add_random_case();
      for (std::size_t input = 0; is_special && input < first.size(); ++input)
        first[input] = pick(specials_[input]);
      if (is_special) first[first_uniform] = leading[run * leading.size() / special_runs];
      const std::vector<Bits> shared(first.begin(), first.end());

      for (std::size_t lane = 1; lane < cases_per_run; ++lane) {
        const std::span<Bits> inputs = add_random_case();
        for (std::size_t input = 0; input < inputs.size(); ++input) {
          const std::vector<Bits>& values = specials_[input];
          // A large odd step keeps neighbours unlike.
          if (is_special)
            inputs[input] =
                values[(run * cases_per_run + lane) * (1009 + 100 * input) % values.size()];
          if (is_uniform_[input]) inputs[input] = shared[input];
        }
      }
    }
  }

  const Operation& operation_;
  std::vector<Scalar> types_;
  std::vector<bool> is_uniform_;
  std::vector<std::vector<Bits>> specials_;  ///< For each input.
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  CaseList cases_;
};

}  // namespace

std::vector<bool> uniform_inputs(const Operation& operation) {
  std::vector<bool> flags;
  for (const Operand& argument : operation.arguments)
    flags.insert(flags.end(), argument.count, argument.uniform);
  return flags;
}

void settle_run(const Operation& operation, const std::vector<bool>& is_uniform,
                const CaseTable& run) {
  if (!operation.into_domain) return;
  operation.into_domain(run);
  for (std::size_t uniform = 0; uniform < run.inputs; ++uniform) {
    if (!is_uniform[uniform]) continue;
    for (std::size_t index = 1; index < run.count; ++index) {
      if (run.at(index, uniform) == run.at(0, uniform)) continue;
      for (std::size_t input = 0; input < run.inputs; ++input)
        run.at(index, input) = run.at(0, input);
    }
  }
}

CaseList chosen_cases(const Operation& operation, std::uint64_t seed, std::size_t limit) {
  return CaseMaker(operation, seed).make(limit);
}

CaseList padded(const Operation& operation, CaseList cases) {
  const std::size_t inputs = operation.input_types().size();
  if (operation.has_uniform_argument()) return cases;
  for (std::size_t next = 0; std::gcd(cases.size() / inputs, cases_per_run) != 1; next += inputs) {
    for (std::size_t input = 0; input < inputs; ++input)
      cases.push_back(cases[next + input]);
  }
  return cases;
}

std::size_t lane_repeats(const Operation& operation, int width) {
  return operation.has_uniform_argument() ? 1 : width;
}

}  // namespace ref
