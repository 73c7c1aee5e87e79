// "Geometric Functions". Their lanes mix, so each width is an operation of its own.
#include "reference/builtins/geometric_table.hpp"

#include <algorithm>
#include <limits>

#include "reference/builtins/float_function.hpp"

namespace ref {
namespace {

using Inputs = std::span<const double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

double root_of(double value) {
  return std::sqrt(value);
}
Real root_of(const Real& value) {
  return Real::of(mpfr_sqrt, value);
}

// Each formula is written once, for doubles and for Reals. `lane` is the element of the result.

struct Dot {
  template <class Number>
  static Number of(Inputs x, std::size_t /*lane*/) {
    const std::size_t n = x.size() / 2;
    Number sum = 0;
    for (std::size_t i = 0; i < n; ++i)
      sum = sum + Number(x[i]) * x[n + i];
    return sum;
  }
};

struct Cross {
  template <class Number>
  static Number of(Inputs x, std::size_t lane) {
    if (lane == 3) return 0;
    const std::size_t n = x.size() / 2;
    const std::size_t j = (lane + 1) % 3;
    const std::size_t k = (lane + 2) % 3;
    return Number(x[j]) * x[n + k] - Number(x[k]) * x[n + j];
  }
};

double largest_of(Inputs x) {
  double largest = 0;
  for (const double input : x)
    largest = std::max(largest, std::abs(input));
  return largest;
}

/// A power of two that keeps the squares of doubles in range.
double scale_for(double largest) {
  return largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
}

template <class Number>
Number norm(std::size_t n, const auto& scaled_element) {
  Number sum = 0;
  for (std::size_t i = 0; i < n; ++i)
    sum = sum + scaled_element(i) * scaled_element(i);
  return root_of(sum);
}

struct Length {
  template <class Number>
  static Number of(Inputs x, std::size_t /*lane*/) {
    const double scale = scale_for(largest_of(x));
    return norm<Number>(x.size(), [&](std::size_t i) { return Number(x[i]) * scale; }) / scale;
  }
};

struct Distance {
  template <class Number>
  static Number of(Inputs x, std::size_t /*lane*/) {
    const std::size_t n = x.size() / 2;
    double largest = 0;
    for (std::size_t i = 0; i < n; ++i)
      largest = std::max(largest, std::abs(x[i] - x[n + i]));
    const double scale = scale_for(largest);
    return norm<Number>(n, [&](std::size_t i) { return (Number(x[i]) - x[n + i]) * scale; }) /
           scale;
  }
};

struct Normalize {
  template <class Number>
  static Number of(Inputs x, std::size_t lane) {
    const double largest = largest_of(x);
    const double scale = largest == infinity ? 1 : scale_for(largest);
    const auto element = [&](double input) -> Number {
      const double direction = std::copysign(std::abs(input) == infinity ? 1.0 : 0.0, input);
      return Number((largest == infinity) & !std::isnan(input) ? direction : input) * scale;
    };
    const auto length = norm<Number>(x.size(), [&](std::size_t i) { return element(x[i]); });
    double own = 0;
    for (std::size_t i = 0; i < x.size(); ++i)
      own = i == lane ? x[i] : own;
    // A vector of zeros stays as it is.
    return element(own) / (length + (largest == 0 ? 1 : 0));
  }
};

/// With the number of inputs known, the formula's loops unroll, and the one around them vectorises.
template <class Formula, std::size_t inputs>
void estimate_cases(const NumberBlock& block, std::size_t lane, Block& out) {
  fill_lanes(out.data(), block.count, [in = block.inputs.data(), lane](std::size_t i) {
    std::array<double, inputs> x;
    for (std::size_t input = 0; input < inputs; ++input)
      x[input] = in[input][i];
    return Formula::template of<double>(x, lane);
  });
}

template <class Formula, std::size_t arguments>
Reference reference_of(std::size_t width, std::size_t lane) {
  constexpr std::array by_width{
      estimate_cases<Formula, arguments>, estimate_cases<Formula, 2 * arguments>,
      estimate_cases<Formula, 3 * arguments>, estimate_cases<Formula, 4 * arguments>};
  const auto estimate = [lane, cases = by_width.at(width - 1)](
                            const NumberBlock& block, Block& out) { cases(block, lane, out); };
  // Half an ULP for each square and sum, and one each for the root, a difference and a quotient.
  return {[=](const Numbers& x) { return Formula::template of<Real>(x.all, lane); }, {estimate, 4}};
}

/// What the limits depend on.
struct Extent {
  double largest;  ///< Magnitude of an input. NaN if any is.
  double squares;  ///< The sum, for the vector or for the difference of the two.
  double inputs;
  Scalar type;

  [[nodiscard]] bool is_finite() const { return largest < infinity; }
};

template <Limit (*rule)(const Extent&, Limit usual)>
void by_extent(const NumberBlock& block, int arguments, int n, Limit usual, LimitBlock& limits) {
  // The bits of magnitudes are in their order, with NaN above infinity.
  Lanes<std::int64_t> largest{};
  Lanes<double> squares{};
  const double second_weight = arguments - 1;
  for (int element = 0; element < n; ++element) {
    const double* first = block.inputs[element].data();
    const double* second = block.inputs[(arguments - 1) * n + element].data();
    for_lanes(block.count, [&, first, second, second_weight](std::size_t i) {
      const auto one = std::bit_cast<std::int64_t>(std::abs(first[i]));
      const auto other = std::bit_cast<std::int64_t>(std::abs(second[i]));
      largest[i] = std::max(std::int64_t{largest[i]}, std::max(one, other));
      const double difference = first[i] - second_weight * second[i];
      squares[i] += difference * difference;
    });
  }
  for_lanes(
      block.count, [&, usual, inputs = 1.0 * arguments * n, type = block.type](std::size_t i) {
        limits.set(i, rule({std::bit_cast<double>(largest[i]), squares[i], inputs, type}, usual));
      });
}

Limit if_finite(const Extent& x, Limit usual) {
  return only_if(x.is_finite(), usual);
}

/// "max * max * (operations * epsilon)". The tables give FLT_EPSILON for double too. No device can
/// meet it where the products overflow or underflow; `usual` is the most that one underflow may
/// lose.
Limit product_limit(const Extent& x, double operations, Limit usual) {
  const double square = x.largest * x.largest;
  const double epsilon = std::max(x.type.epsilon(), f32.epsilon());
  const double tolerance = std::max(square * operations * epsilon, operations * usual.absolute);
  return only_if(square <= x.type.largest() / 4,
                 {usual.kind, 0, usual.absolute == 0 ? 0 : tolerance});
}
Limit dot_limit(const Extent& x, Limit usual) {
  return product_limit(x, x.inputs - 1, usual);
}
Limit cross_limit(const Extent& x, Limit usual) {
  return product_limit(x, 3, usual);
}

/// The fast_ functions are defined by a plain sum of squares, which must be a normal float. Small
/// elements may be flushed on the way, so the sum must be large enough to outweigh them.
Limit if_sum_is_normal(const Extent& x, Limit usual) {
  return only_if((x.squares == 0) | ((x.squares >= 0x1p-100) & (x.squares < 0x1p126)), usual);
}

/// A vector of zeros is returned as it is, and one with a NaN as NaNs.
Limit normalize_limit(const Extent& x, Limit usual) {
  return either(x.largest > 0, usual, correctly_rounded);
}

struct Row {
  std::string_view name;
  int arguments;
  bool has_vector_result;
  Reference (*reference)(std::size_t width, std::size_t lane);
  Limit (*limit)(Scalar type, int n);
  void (*limit_at)(const NumberBlock&, int arguments, int n, Limit usual, LimitBlock&);
  std::vector<int> widths{1, 2, 3, 4};
  std::vector<Scalar> types{f16, f32, f64};
};

Limit by_type(Scalar type, double for_half, double for_float, double for_double) {
  return ulps(type == f16 ? for_half : type == f32 ? for_float : for_double);
}

Limit loss_by_underflow(Scalar type, int /*n*/) {
  return absolute(type.min_subnormal());
}

const std::vector<Row>& rows() {
  static const std::vector<Row> table = {
      {.name = "dot",
       .arguments = 2,
       .has_vector_result = false,
       .reference = reference_of<Dot, 2>,
       .limit = loss_by_underflow,
       .limit_at = by_extent<dot_limit>},
      {.name = "cross",
       .arguments = 2,
       .has_vector_result = true,
       .reference = reference_of<Cross, 2>,
       .limit = loss_by_underflow,
       .limit_at = by_extent<cross_limit>,
       .widths = {3, 4}},
      {.name = "length",
       .arguments = 1,
       .has_vector_result = false,
       .reference = reference_of<Length, 1>,
       .limit = [](Scalar type,
                   int n) { return by_type(type, 0.25 + 0.5 * n, 2.75 + 0.5 * n, 5.5 + n); },
       .limit_at = by_extent<if_finite>},
      {.name = "distance",
       .arguments = 2,
       .has_vector_result = false,
       .reference = reference_of<Distance, 2>,
       .limit = [](Scalar type, int n) { return by_type(type, 2 * n, 2.5 + 2 * n, 5.5 + 2 * n); },
       .limit_at = by_extent<if_finite>},
      {.name = "normalize",
       .arguments = 1,
       .has_vector_result = true,
       .reference = reference_of<Normalize, 1>,
       .limit = [](Scalar type, int n) { return by_type(type, 1 + n, 2 + n, 4.5 + n); },
       .limit_at = by_extent<normalize_limit>},
      {.name = "fast_length",
       .arguments = 1,
       .has_vector_result = false,
       .reference = reference_of<Length, 1>,
       .limit = [](Scalar, int n) { return ulps(8191.5 + n); },
       .limit_at = by_extent<if_sum_is_normal>,
       .types = {f32}},
      {.name = "fast_distance",
       .arguments = 2,
       .has_vector_result = false,
       .reference = reference_of<Distance, 2>,
       .limit = [](Scalar, int n) { return ulps(8191.5 + 2 * n); },
       .limit_at = by_extent<if_sum_is_normal>,
       .types = {f32}},
      {.name = "fast_normalize",
       .arguments = 1,
       .has_vector_result = true,
       .reference = reference_of<Normalize, 1>,
       .limit = [](Scalar, int n) { return ulps(8192 + n); },
       .limit_at = by_extent<if_sum_is_normal>,
       .types = {f32}},
  };
  return table;
}

FloatOutput output_of(const Row& row, Scalar type, int n, std::size_t lane,
                      const Arithmetic& arithmetic) {
  const auto limit_at = [&row, n](const NumberBlock& x, Limit usual, LimitBlock& limits) {
    row.limit_at(x, row.arguments, n, usual, limits);
  };
  FloatOutput output{.reference = row.reference(n, lane),
                     .limit = arithmetic.embedded && type != f64 ? unlimited : row.limit(type, n),
                     .limit_at = limit_at,
                     .edges = Edges::none};
  if (output.limit.absolute != 0 && arithmetic.of(type).flushes)
    output.limit = absolute(type.min_normal());
  // "The w component of float4 result returned will be 0.0."
  if (row.name == "cross" && lane == 3) {
    return {.reference = exactly([](const Numbers&) { return 0.0; }), .either_zero = true};
  }
  // A device that flushes may also flush the elements whose squares are subnormal.
  if (row.name == "fast_normalize" && arithmetic.of(type).flushes) {
    output.limit_at = [=](const NumberBlock& x, Limit usual, LimitBlock& limits) {
      limit_at(x, usual, limits);
      for (std::size_t i = 0; i < x.count; ++i)
        limits.set(i, only_if(std::abs(x.inputs[lane][i]) >= 0x1p-63, limits.at(i)));
    };
  }
  return output;
}

std::vector<Operation> operations_of(const Row& row, Scalar type) {
  std::vector<Operation> operations;
  for (const int n : row.widths) {
    const int results = row.has_vector_result ? n : 1;
    Operation& operation = operations.emplace_back(
        Operation{.expression = std::string(row.name) + (row.arguments == 1 ? "(a)" : "(a, b)"),
                  .arguments = std::vector<Operand>(row.arguments, {type, n}),
                  .results = {{type, results}},
                  .widths = {1},
                  .labels = "width=" + std::to_string(n)});
    set_oracle(operation, type, [=, &row](const Arithmetic& arithmetic) {
      std::vector<FloatOutput> outputs;
      for (int lane = 0; lane < results; ++lane)
        outputs.push_back(output_of(row, type, n, lane, arithmetic));
      return outputs;
    });
  }
  return operations;
}

}  // namespace

std::vector<Builtin> geometric_builtins() {
  std::vector<Builtin> tests;
  for (const Row& row : rows()) {
    for (const Scalar type : row.types) {
      tests.push_back(
          {.name = dotted({"common", row.name, type.name}),
           .batch = dotted({"common.geometric", type.name}),
           .rule = "OpenCL C, Geometric Functions, Relative Error as ULPs, and Edge Case Behavior",
           .types = {type},
           .operations = [&row, type] { return operations_of(row, type); }});
    }
  }
  return tests;
}

}  // namespace ref
