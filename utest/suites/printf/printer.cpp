#include "utest/suites/printf/printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "utest/features.hpp"
#include "utest/harness/evidence.hpp"

namespace utest::printing {
namespace {

constexpr cl_uint probe_case = 0;

/// Where a script's statements are. It is the same in every part of a batch.
struct Place {
  std::size_t kernel;
  cl_uint first_case;
};

/// Each kernel costs some drivers a fixed time, and others a time that soars with its size.
std::vector<Place> places_of(const std::vector<Script>& scripts) {
  constexpr std::size_t max_weight = 64;
  std::vector<Place> places;
  Place next{0, probe_case + 1};
  std::size_t weight = 0;
  for (const Script& script : scripts) {
    const std::size_t own_weight = script.statements.size() + script.printed_values;
    if (weight != 0 && weight + own_weight > max_weight) {
      ++next.kernel;
      weight = 0;
    }
    places.push_back(next);
    weight += own_weight;
    next.first_case += script.statements.size();
  }
  return places;
}

std::string kernel_name(std::size_t kernel) {
  return fmt::format("print_{}", kernel);
}

Source source_of(Test& t, const std::vector<Script>& scripts, std::span<const std::string> tests,
                 const std::string& options) {
  const std::vector<Place> places = places_of(scripts);
  std::map<std::size_t, std::string> cases;
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    if (std::ranges::count(tests, scripts[i].test) == 0) continue;
    cl_uint number = places[i].first_case;
    // Not a switch, which some compilers turn into branches nested deeper than they can run.
    for (const std::string& statement : scripts[i].statements) {
      cases[places[i].kernel] +=
          fmt::format(" \\\n  if (statement == {}) {{ {}; }}", number++, statement);
    }
  }

  Source source = load_source("printf/printf_cases.cl", options);
  const std::string pattern = source.text;
  source.text = fmt::format("#define SLOT_SIZE {}\n", slot_size);
  for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
    if (t.capabilities().extensions.contains(extension)) {
      source.text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
    }
  }
  for (const auto& [kernel, text] : cases) {
    source.text += fmt::format("#define NAME {}\n#define CASES{}\n{}#undef NAME\n#undef CASES\n",
                               kernel_name(kernel), text, pattern);
  }
  return source;
}

}  // namespace

std::string printed_by(Test& t, const std::function<void()>& body) {
  return Test::capture_output([&] {
    body();
    t.device().finish();
  });
}

void need_standard_output(Test& t, const std::function<void()>& probe) {
  need(!printed_by(t, probe).empty(), "a printf that writes to standard output");
}

Printer::Printer(Test& t, const std::vector<Script>& scripts, const std::string& options)
    : t_(t),
      arguments_(t.input(Bytes(slot_size))),
      results_(t.context(), CL_MEM_READ_WRITE, sizeof(cl_int)) {
  const auto source = [&](auto tests) { return source_of(t, scripts, tests, options); };
  const Place place =
      places_of(scripts).at(std::ranges::find(scripts, t.name(), &Script::test) - scripts.begin());
  kernel_ = cl::Kernel(t.batch_program(source), kernel_name(place.kernel).c_str());
  first_case_ = place.first_case;
  need_standard_output(t, [&] { launch(probe_case, 0); });
}

std::string Printer::print(std::size_t statement, std::size_t first_slot) {
  return printed_by(t_, [&] { launch(first_case_ + statement, first_slot); });
}

cl_int Printer::result() const {
  cl_int value = 0;
  t_.queue().enqueueReadBuffer(results_, CL_TRUE, 0, sizeof value, &value);
  return value;
}

void Printer::launch(cl_uint case_number, cl_uint first_slot) {
  t_.run(kernel_, {1, 1}, {case_number, arguments_, first_slot, cl_int{7}, results_});
}

std::string escaped(std::string_view text) {
  constexpr std::size_t max_length = 1500;
  std::string result;
  for (const unsigned char c : text.substr(0, max_length)) {
    if (c == '\n') {
      result += "\\n";
    } else if (c < ' ' || c > '~') {
      result += fmt::format("\\{:03o}", c);
    } else {
      result += static_cast<char>(c);
    }
  }
  return text.size() > max_length ? result + "..." : result;
}

Finding wrong_output(const std::string& statement, std::string_view expected,
                     std::string_view actual) {
  if (evidence::listener != nullptr) evidence::listener->wrong_output(actual, expected);
  return Finding{.kind = FindingKind::wrong_value,
                 .subject = "the output",
                 .inputs = {{"call", Value::of(statement)}},
                 .allowed = {Value::of(escaped(expected))},
                 .actual = Value::of(escaped(actual)),
                 .wrong = 1,
                 .total = 1};
}

}  // namespace utest::printing
