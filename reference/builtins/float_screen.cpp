// The quick half of the floating-point oracle. It accepts a result that equals the rounded
// estimate, or that is inside the limit by more than the estimate's own error.
#include <algorithm>
#include <limits>
#include <utility>

#include "reference/builtins/float_function.hpp"

namespace ref {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Further below 1 than any estimate is off.
constexpr double just_under_one = 1 - 0x1p-38;

Bits bits_of(double value) {
  return std::bit_cast<Bits>(value);
}
/// Conditions are combined as 0 or 1 in a word, since a branch would keep a loop from vectorising.
Bits flag(bool condition) {
  return condition ? 1 : 0;
}
Bits is_ordinary(double value) {
  return flag((bits_of(value) << 1) - 1 < (f64.infinity() << 1) - 1);
}

/// 2^-e for the binade e of `value`, kept within the normal range of `type` and of a double.
double inverse_binade(double value, Scalar type) {
  const auto exponent = static_cast<std::int64_t>(bits_of(std::abs(value)) >> 52) - 1023;
  const std::int64_t highest = std::min(type.max_exponent(), 1022);
  return std::bit_cast<double>(
      Bits(1023 - std::clamp<std::int64_t>(exponent, type.min_exponent(), highest)) << 52);
}

/// For a type that is narrower than a double.
void round_lanes(const Lanes<double>& values, std::size_t count, Scalar type, Rounding rounding,
                 Lanes<double>& out) {
  const auto stops_at = [&](Rounding outward) {
    return rounding == Rounding::nearest_even || rounding == outward ? infinity : type.largest();
  };
  const auto round_with = [&, high = stops_at(Rounding::upward),
                           low = -stops_at(Rounding::downward)](auto to_whole) {
    fill_lanes(out.data(), count,
               [=, &values, largest = type.largest(), epsilon = type.epsilon(),
                per_epsilon = 1 / type.epsilon()](std::size_t i) {
                 const double scale = inverse_binade(values[i], type);
                 const double unscale = std::bit_cast<double>(bits_of(0x1p1023) - bits_of(scale));
                 const double result =
                     to_whole(values[i] * (scale * per_epsilon)) * (unscale * epsilon);
                 const double bounded = result > largest ? high : result < -largest ? low : result;
                 return std::abs(values[i]) < infinity ? bounded : values[i];
               });
  };
  if (rounding == Rounding::nearest_even) round_with([](double x) { return std::nearbyint(x); });
  if (rounding == Rounding::toward_zero) round_with([](double x) { return std::trunc(x); });
  if (rounding == Rounding::upward) round_with([](double x) { return std::ceil(x); });
  if (rounding == Rounding::downward) round_with([](double x) { return std::floor(x); });
}

/// What one output of a block's cases may be, by one of its references.
class Expectation {
 public:
  Expectation(const FloatFunction& function, std::size_t index, const Reference& reference)
      : function_(function),
        output_(function.outputs[index]),
        estimate_(reference.estimate),
        type_(function.output_types[index]),
        rounding_(output_.limit.kind == Limit::Kind::rounded ? function.rounding_of(index)
                                                             : Rounding::nearest_even),
        margin_(type_.is_float()
                    ? estimate_.error_for(function.type) * f64.epsilon() / type_.epsilon()
                    : 0) {
    // An estimate that was rounded to the nearest does not tell on which side the exact result
    // lies.
    const bool rounds_rightly =
        estimate_.error == 0 || (estimate_.error == 0.5 && rounding_ == Rounding::nearest_even);
    is_usable_ = output_.limit.kind != Limit::Kind::rounded || rounds_rightly;
    LimitBlock limits;
    for (std::size_t i = 0; i < block_size; ++i)
      limits.set(i, output_.limit);
    set_limits(limits, block_size);
  }

  void compute(const NumberBlock& block) {
    count_ = block.count;
    estimate_.compute(block, value_);
    if (!is_usable_) value_.fill(unknown);
    if (is_narrow()) round_lanes(value_, count_, type_, rounding_, rounded_);
    if (has_tolerance()) {
      // A little less, in case the exact result is a power of two, or lies just below one.
      fill_lanes(scale_.data(), count_, [this, type = type_](std::size_t i) {
        return inverse_binade(value_[i] * just_under_one, type);
      });
    }
    if (output_.limit_at) {
      LimitBlock limits;
      output_.limit_at(block, output_.limit, limits);
      set_limits(limits, count_);
    }
    if (has_tolerance()) find_slack(block);
  }

  /// Sets `is_right` for the results that it accepts, and raises their `share` of the limit.
  void accept(const Lanes<double>& actual, Lanes<Bits>& is_right, Lanes<Bits>& share) const {
    accept_equal(actual, is_right);
    if (!has_tolerance()) return;
    const auto error_at = [&, per_ulp = per_ulp_](std::size_t i) {
      return std::abs(actual[i] - value_[i]) * scale_[i] * per_ulp;
    };
    fill_lanes(is_right.data(), count_, [&, error_at](std::size_t i) {
      return is_right[i] | flag(error_at(i) <= slack_[i]) | flag(slack_[i] == infinity);
    });
    // Positive doubles are ordered like their bits, and only integer maxima vectorise.
    fill_lanes(share.data(), count_, [&, error_at](std::size_t i) {
      const double error = error_at(i);
      const Bits counts = flag(error <= slack_[i]) & flag(error < infinity);
      return std::max(Bits{share[i]}, bits_of(error * weight_[i]) & -counts);
    });
  }

 private:
  [[nodiscard]] bool is_narrow() const { return type_.is_float() && type_ != f64; }
  [[nodiscard]] bool has_tolerance() const { return output_.limit.kind != Limit::Kind::rounded; }

  void accept_equal(const Lanes<double>& actual, Lanes<Bits>& is_right) const {
    const double* expected = is_narrow() ? rounded_.data() : value_.data();
    const Bits any_zero = output_.either_zero || !type_.is_float() ? 1 : 0;
    const bool flushes = function_.arithmetic.of(type_).flushes;
    const double flushed_below = flushes ? type_.min_normal() * just_under_one : 0;
    fill_lanes(is_right.data(), count_, [&, expected, any_zero, flushed_below](std::size_t i) {
      const double got = actual[i];
      const double value = value_[i];
      const Bits same_sign = (~(bits_of(got) ^ bits_of(expected[i])) >> 63) | any_zero;
      const Bits are_nans =
          flag(std::isnan(got)) & flag(std::isnan(value)) & flag(bits_of(value) != unknown_bits);
      const Bits is_flushed =
          flag(got == 0) & flag(value != 0) & flag(std::abs(value) < flushed_below);
      return is_right[i] | (flag(got == expected[i]) & same_sign) | are_nans | is_flushed |
             is_undefined_[i];
    });
  }

  void set_limits(const LimitBlock& limits, std::size_t count) {
    for_lanes(count, [this, &limits, per_ulp = per_ulp_](std::size_t i) {
      const Limit limit = limits.at(i);
      // Where a sum cancels, an estimate's error is a tiny part of the absolute limit, and not of
      // its ULP.
      const double from_absolute = limit.absolute * (1 - 0x1p-16) * scale_[i] * per_ulp;
      // Infinity would accept a NaN too, and stands for no limit at all.
      const double bound = std::min(std::max(limit.ulps, from_absolute), f64.largest());
      const double if_unbounded = limit.kind == Limit::Kind::unlimited ? infinity : -1;
      const bool is_bounded = limit.kind == Limit::Kind::bounded;
      limit_[i] = is_bounded ? bound : if_unbounded;
      weight_[i] = 1 / (is_bounded ? bound : 1);
      is_undefined_[i] = flag(limit.kind == Limit::Kind::undefined);
    });
  }

  /// No tolerance applies where the result might be prescribed.
  void find_slack(const NumberBlock& block) {
    const double* first = block.inputs[0].data();
    const double* second = block.inputs[function_.input_types.size() > 1 ? 1 : 0].data();
    const Bits has_no_edges = flag(output_.edges == Edges::none);
    fill_lanes(slack_.data(), count_, [=, this, margin = margin_](std::size_t i) {
      const Bits is_plain = is_ordinary(value_[i]) & is_ordinary(first[i]) &
                            is_ordinary(second[i]) & flag(first[i] != 1);
      const double slack = limit_[i] - margin;
      return (is_plain | has_no_edges) != 0 ? slack : -1;
    });
  }

  const FloatFunction& function_;
  const FloatOutput& output_;
  const Estimate& estimate_;
  Scalar type_;
  Rounding rounding_;
  double margin_;  ///< The estimate's error, in ULP of the result's type.
  double per_ulp_ = 1 / type_.epsilon();
  bool is_usable_ = true;
  std::size_t count_ = 0;

  Lanes<double> value_{};
  Lanes<double> rounded_{};
  Lanes<double> scale_{};
  Lanes<double> limit_{};  ///< In ULP, as is `slack_`.
  Lanes<double> slack_{};
  Lanes<double> weight_{};
  Lanes<Bits> is_undefined_{};
};

/// One way in which a block's results may be right: by the usual references or by alternatives, on
/// the inputs as given or with their subnormals flushed. It is worked out only if it is needed.
struct Reading {
  bool flushed = false;
  std::vector<Expectation> outputs{};
  bool is_computed = false;
};

class FloatOracle final : public Oracle {
 public:
  explicit FloatOracle(FloatFunction function)
      : function_(std::move(function)),
        inputs_(std::max<std::size_t>(function_.input_types.size(), 3)),
        flushed_inputs_(inputs_.size()),
        actual_(function_.outputs.size()) {
    const auto flushes = [&](Scalar type) { return function_.arithmetic.of(type).flushes; };
    add_readings(false);
    if (std::ranges::any_of(function_.input_types, flushes)) add_readings(true);
  }

  void load(std::span<const Column> inputs, std::size_t count) override {
    count_ = count;
    for (std::size_t input = 0; input < inputs.size(); ++input)
      decode(inputs[input], count, inputs_[input]);
    for (Reading& reading : readings_)
      reading.is_computed = false;
  }

  void screen(std::span<const Column> outputs, Screening& screening) override {
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      decode(outputs[output], count_, actual_[output]);
      const auto canonical = function_.outputs[output].canonical;
      if (canonical != nullptr)
        std::transform(&actual_[output][0], &actual_[output][0] + count_, &actual_[output][0],
                       canonical);
    }
    Lanes<Bits> is_right{};
    for (Reading& reading : readings_) {
      Lanes<Bits> share{};
      accept(reading, is_right, share);
      if (&reading == readings_.data()) note_worst(share, screening);
      if (&reading != &readings_.back() && all_set(is_right, count_)) break;
    }
    list_doubtful(is_right, count_, screening);
  }

  [[nodiscard]] Judgement judge(std::span<const Bits> inputs,
                                std::span<const Bits> outputs) const override {
    return ref::judge(function_, inputs, outputs);
  }

 private:
  void add_readings(bool flushed) {
    const std::vector<FloatOutput>& outputs = function_.outputs;
    for (std::size_t choice = 0; choice <= outputs[0].alternatives.size(); ++choice) {
      Reading& reading = readings_.emplace_back(Reading{flushed});
      for (std::size_t index = 0; index < outputs.size(); ++index) {
        const bool is_usual = choice == 0 || choice > outputs[index].alternatives.size();
        reading.outputs.emplace_back(
            function_, index,
            is_usual ? outputs[index].reference : outputs[index].alternatives[choice - 1]);
      }
    }
  }

  void flush_inputs() {
    for (std::size_t input = 0; input < function_.input_types.size(); ++input) {
      const Scalar type = function_.input_types[input];
      const double least = function_.arithmetic.of(type).flushes ? type.min_normal() : 0;
      fill_lanes(flushed_inputs_[input].data(), count_,
                 [least, given = inputs_[input].data()](std::size_t i) {
                   return std::abs(given[i]) < least ? std::copysign(0.0, given[i]) : given[i];
                 });
    }
  }

  void accept(Reading& reading, Lanes<Bits>& is_right, Lanes<Bits>& share) {
    if (!std::exchange(reading.is_computed, true)) {
      if (reading.flushed) flush_inputs();
      const NumberBlock block{reading.flushed ? flushed_inputs_ : inputs_, count_, function_.type};
      for (Expectation& output : reading.outputs)
        output.compute(block);
    }
    if (reading.outputs.size() == 1) return reading.outputs[0].accept(actual_[0], is_right, share);

    Lanes<Bits> all_right;
    all_right.fill(1);
    for (std::size_t index = 0; index < reading.outputs.size(); ++index) {
      Lanes<Bits> one_right{};
      reading.outputs[index].accept(actual_[index], one_right, share);
      for_lanes(block_size, [&](std::size_t i) { all_right[i] &= one_right[i]; });
    }
    for_lanes(block_size, [&](std::size_t i) { is_right[i] |= all_right[i]; });
  }

  void note_worst(const Lanes<Bits>& share, Screening& screening) const {
    Bits largest = 0;
    vectorised([&] {
      Bits so_far = 0;
      for (const Bits one : share)
        so_far = std::max(so_far, one);
      largest = so_far;
    });
    if (largest <= bits_of(screening.worst_share)) return;
    screening.worst_share = std::bit_cast<double>(largest);
    screening.worst = std::ranges::find(share, largest) - share.begin();
  }

  FloatFunction function_;
  std::vector<Lanes<double>> inputs_;
  std::vector<Lanes<double>> flushed_inputs_;
  std::vector<Lanes<double>> actual_;
  std::vector<Reading> readings_;
  std::size_t count_ = 0;
};

}  // namespace

void set_oracle(Operation& operation, Scalar type,
                const std::function<std::vector<FloatOutput>(Arithmetic&)>& describe) {
  operation.make_oracle = [=, inputs = operation.input_types(),
                           outputs = operation.output_types()](Arithmetic arithmetic) {
    std::vector<FloatOutput> described = describe(arithmetic);
    // The screen finds an absolute limit's size in ULP case by case.
    for (FloatOutput& output : described) {
      if (output.limit.absolute != 0 && !output.limit_at)
        output.limit_at = lanewise_limit([](const Numbers&, Limit usual) { return usual; });
    }
    return std::make_unique<FloatOracle>(
        FloatFunction{type, inputs, outputs, arithmetic, std::move(described)});
  };
}

}  // namespace ref
