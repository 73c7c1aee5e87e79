// Prints numbers from memory with each format of the table, and compares the text.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/printf/format.hpp"
#include "utest/features.hpp"
#include "utest/query.hpp"
#include "utest/suites/printf/formats.hpp"
#include "utest/suites/printf/printer.hpp"

namespace utest::printing {
namespace {

namespace model = ref::printing;
using model::Conversion;
using ref::Bits;
using ref::Scalar;
using Arguments = std::vector<model::Argument>;

Scalar type_of(Test& t, const FormatTest& test, const Conversion& conversion) {
  const std::string& length = conversion.length;
  if (conversion.is_floating()) {
    if (conversion.lanes == 1) return test.real;
    return length == "h" ? ref::f16 : length == "l" ? ref::f64 : ref::f32;
  }
  int bits = length == "hh" ? 8 : length == "h" ? 16 : length == "l" ? 64 : 32;
  if (length == "z" || length == "t") {
    bits = static_cast<int>(device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS));
  }
  // A narrow scalar is promoted, and printf must convert it back. That shows in the other sign.
  if (conversion.lanes == 1 && bits < 32) return ref::integer_type(bits, !conversion.is_signed());
  return ref::integer_type(bits, conversion.is_signed() || conversion.specifier == 'c');
}

std::string statement_of(Test& t, const FormatTest& test, const Line& line) {
  std::string text = fmt::format(R"(printf("{}\n")", line.format);
  std::size_t slot = 0;
  for (const auto& [before, conversion] : model::parse(line.format).directives) {
    const std::string& length = conversion.length;
    text += fmt::format(", {}ARGUMENT({}{}, {})",
                        length == "z"   ? "(size_t)"
                        : length == "t" ? "(ptrdiff_t)"
                                        : "",
                        type_of(t, test, conversion).name,
                        conversion.lanes == 1 ? "" : std::to_string(conversion.lanes), slot++);
  }
  return text + ")";
}

std::vector<Script> scripts_of(Test& t, const std::string& batch) {
  std::vector<Script> scripts;
  for (const FormatTest& test : format_tests()) {
    if (test.batch != batch) continue;
    Script& script = scripts.emplace_back(Script{test.name, {}});
    for (const Line& line : test.lines) {
      script.statements.push_back(statement_of(t, test, line));
      for (const auto& [before, conversion] : model::parse(line.format).directives)
        script.printed_values += conversion.lanes;
    }
  }
  return scripts;
}

std::vector<double> real_values(Values values, Scalar type) {
  switch (values) {
    case Values::simple:
      return {1.5, 2.25, 3,     4.75, 5.5,  6,  7.25,  8.5, 9.75,
              12,  13.5, 20.25, 31,   42.5, 57, 64.75, 99};
    case Values::ordinary:
      return {0, 1, -1, 3.375, -27.8125, 100, 0.3125, 1027};
    case Values::rounding:
      // Among them are carries into a new digit, and both places where %g changes its style.
      return {0.1,       2.0 / 3,    -1.0 / 3,  9.9999996,  0.996,      -0.0004, 99.97, 1.999,
              123456.71, 999999.875, 1234567.0, 0.00010001, 0.00009876, 2.5,     0.5001};
    case Values::extreme:
      return {-0.0,
              1e9,
              -4e15,
              3e-10,
              1.25e20,
              type.largest(),
              -type.min_normal(),
              type == ref::f64 ? type.min_subnormal() : 7e-30,
              type == ref::f64 ? 3e100 : 3e30};
    case Values::non_finite:
      return {HUGE_VAL, -HUGE_VAL, std::nan("")};
  }
  return {};
}

/// The same for every seed, so that a driver's known faults always have the same symptoms.
std::vector<Bits> values_for(Values values, const Conversion& conversion, Scalar type) {
  if (conversion.specifier == 'c') return {'a', 'Z', '%', '~', 0x100 + 'q', 0xFFFF'FF00 + '5'};
  std::vector<Bits> pool;
  if (conversion.is_floating()) {
    for (const double value : real_values(values, type))
      pool.push_back(from_double(type, value));
    std::erase_if(pool, [&](Bits value) { return !has_definite_digits(conversion, type, value); });
  } else if (values == Values::simple) {
    for (Bits value = 3; value < 120; value += 7)
      pool.push_back(value);
  } else {
    const Bits sign = type.sign_bit();
    pool = {0, 1, ~Bits{0}, 42, -Bits{100}, sign, sign - 1, 0x0123'4567'89AB'CDEF, 1000};
    for (Bits& value : pool)
      value &= type.mask();
  }
  return pool;
}

/// Arguments for several calls, in which neighbours differ and each value of a pool occurs.
std::vector<Arguments> calls_of(Test& t, const FormatTest& test, const model::Format& format) {
  std::vector<Arguments> calls;
  std::size_t next = 0;
  for (bool is_done = false; !is_done;) {
    Arguments& arguments = calls.emplace_back();
    for (const auto& [before, conversion] : format.directives) {
      const Scalar type = type_of(t, test, conversion);
      const std::vector<Bits> pool = values_for(test.values, conversion, type);
      arguments.push_back({type, {}});
      for (std::size_t lane = 0; lane < conversion.lanes; ++lane)
        arguments.back().lanes.push_back(pool[next++ % pool.size()]);
      is_done = next >= pool.size() || test.values == Values::simple;
    }
  }
  return calls;
}

Bytes slots_of(const std::vector<Arguments>& calls) {
  Bytes slots;
  for (const Arguments& arguments : calls) {
    for (const auto& [type, lanes] : arguments) {
      const std::size_t start = slots.size();
      slots.resize(start + slot_size);
      for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        std::memcpy(&slots[start + lane * type.size()], &lanes[lane], type.size());
    }
  }
  return slots;
}

/// The call, as if its arguments were constants.
std::string described(const Line& line, const Arguments& arguments) {
  std::string text = fmt::format(R"(printf('{}\n')", line.format);
  for (const auto& [type, lanes] : arguments) {
    std::vector<std::string> numbers;
    for (const Bits lane : lanes) {
      numbers.push_back(type.is_float() ? fmt::format("{}", to_double(type, lane))
                                        : fmt::format("{}", type.wrap(lane)));
    }
    text += fmt::format(", ({}{})({})", type.name,
                        lanes.size() == 1 ? "" : std::to_string(lanes.size()),
                        fmt::join(numbers, ", "));
  }
  return text + ")";
}

void check_line(Test& t, const FormatTest& test, std::size_t index, Printer& printer) {
  const Line& line = test.lines[index];
  const model::Format format = model::parse(line.format + "\n");
  const std::vector<Arguments> calls = calls_of(t, test, format);
  printer.set_arguments(slots_of(calls));
  for (std::size_t call = 0; call < calls.size(); ++call) {
    const Arguments& arguments = calls[call];
    const std::string output = printer.print(index, call * arguments.size());
    if (is_allowed(format, arguments, output)) {
      t.record(std::nullopt, 1);
    } else {
      t.record(wrong_output(described(line, arguments), usual_output(format, arguments), output),
               1);
    }
  }
}

void check_formats(Test& t, const FormatTest& test) {
  if (test.values == Values::non_finite) {
    need((t.capabilities().float_config & CL_FP_INF_NAN) != 0, "infinities and NaNs");
  }
  Printer printer(t, scripts_of(t, test.batch), test.options);
  for (std::size_t i = 0; i < test.lines.size(); ++i)
    t.subcase("form", test.lines[i].label, [&] { check_line(t, test, i, printer); });
}

void register_formats() {
  for (const FormatTest& test : format_tests()) {
    TestInfo info{.name = test.name, .rule = test.rule, .needs = test.needs, .batch = test.batch};
    info.needs.insert(info.needs.end(), {needs::opencl(1, 2), needs::little_endian()});
    register_test(std::move(info), [&test](Test& t) { check_formats(t, test); });
  }
}

const RegisterLater tests{register_formats};

}  // namespace
}  // namespace utest::printing
