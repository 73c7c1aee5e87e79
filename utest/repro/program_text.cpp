#include "utest/repro/program_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "utest/harness/text.hpp"
#include "utest/opencl.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/summary.hpp"
#include "utest/repro/c_text.hpp"

namespace utest::repro {

/// The build generates it from support.c.
extern const std::string_view support_text;

namespace {

constexpr std::size_t line_width = 100;

/// Breaks a long line at the spaces that follow `after`, but never within a string literal.
std::string wrapped(std::string_view text, char after, std::string_view indent) {
  std::string lines;
  std::size_t line_start = 0;
  std::size_t last_gap = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    lines += text[i];
    if (text[i] == '\\' && is_quoted) {
      lines += text[++i];
    } else if (text[i] == '"' && after != 0) {
      is_quoted = !is_quoted;
    } else if (text[i] == ' ' && !is_quoted && i != 0 && (after == 0 || text[i - 1] == after)) {
      last_gap = lines.size() - 1;
    }
    if (lines.size() - line_start > line_width - 4 && last_gap > line_start) {
      lines.replace(last_gap, 1, fmt::format("\n{}", indent));
      line_start = last_gap + 1;
    }
  }
  return lines;
}

std::string paragraph(std::string_view text) {
  return text.empty() ? "" : wrapped(text, 0, "") + "\n\n";
}

std::string statement(std::string_view text) {
  return text.empty() ? "" : fmt::format("  {}\n", wrapped(text, ',', "      "));
}

std::string opening_comment(const Background& background, const Replay& replay) {
  std::string text = fmt::format("{}\non {}\n\n", background.test, title_of(background.device));
  if (!background.rule.empty()) text += paragraph(fmt::format("The rule: {}", background.rule));
  text += replay.failure.empty()
              ? "The test passed when it was recorded.\n\n"
              : fmt::format("What ocl-utest found:\n{}\n", indented(replay.failure, "  "));
  if (!replay.failure.empty() && !background.known_reason.empty())
    text += paragraph(fmt::format("The baseline's reason: {}", background.known_reason));
  text += fmt::format(
      R"(  cc repro.c -lOpenCL
  ./a.out [DEVICE]    an index, part of a platform's or device's name, or a driver's library

Exit status: 0 right; 1 wrong; 2 the device cannot get as far as the check; 3 no verdict.
The calls are in replay(), at the end of this file.

{}{}The test itself:
  {})",
      paragraph(replay.doubt.empty() ? ""
                                     : fmt::format("It never exits with 0: {}.", replay.doubt)),
      paragraph(replay.remark), background.rerun);
  return fmt::format("/*\n{} */\n", comment_lines(text));
}

std::string settings(const Background& background, const Replay& replay) {
  std::string text;
  const auto define = [&](const char* name, const auto& value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  define("RECORDED_PLATFORM", string_literal(background.device.platform));
  define("RECORDED_DEVICE", string_literal(background.device.name));
  define("RECORDED_DRIVER", string_literal(background.device.driver));
  define("RECORDED_LIBRARY", string_literal(background.library));
  define("TIMEOUT_SECONDS", static_cast<int>(std::ceil(background.timeout_seconds)));
  define("FAULT_IS_FATAL", replay.is_fatal ? 1 : 0);
  const auto names = [&](const char* part) {
    return background.test.find(part) != std::string::npos;
  };
  define("USES_SUB_GROUPS", names("sub_group") || names("subgroup") ? 1 : 0);
  define("DOUBT", string_literal(replay.doubt));
  return text;
}

bool is_identifier_part(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool mentions(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_identifier_part(text[at - 1])) &&
        (end == text.size() || !is_identifier_part(text[end])))
      return true;
  }
  return false;
}

std::string without_string_literals(std::string_view code) {
  std::string rest;
  bool is_quoted = false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"') is_quoted = !is_quoted;
    if (!is_quoted) rest += code[i];
    if (code[i] == '\\') ++i;
  }
  return rest;
}

/// The paragraphs of support.c that `code` needs. Each follows a line "//: NAME...".
std::string support_for(const std::string& code) {
  constexpr std::string_view marker = "//:";
  std::string support;
  std::string_view rest = support_text;
  for (std::size_t at = rest.rfind(marker); at != std::string_view::npos; at = rest.rfind(marker)) {
    const std::size_t body = rest.find('\n', at) + 1;
    const Strings names = split(rest.substr(at, body - at).substr(marker.size()), " \n");
    const auto is_used = [&](const std::string& name) {
      return mentions(code, name) || mentions(without_string_literals(support), name);
    };
    if (names.empty() || std::ranges::any_of(names, is_used)) support.insert(0, rest.substr(body));
    rest = rest.substr(0, at);
  }
  return support;
}

class BodyWriter {
 public:
  explicit BodyWriter(const Replay& replay) : replay_(replay) {}

  std::string text() {
    auto check = replay_.checks.begin();
    const auto add_checks_before = [&](std::size_t position) {
      for (; check != replay_.checks.end() && check->position <= position; ++check)
        text_ += statement(check->statement);
    };
    for (const Step* step : replay_.steps) {
      add_checks_before(step->during.value_or(step->number));
      add(*step);
    }
    add_checks_before(SIZE_MAX);
    for (const std::string& name : results_) {
      if (!mentions(std::string_view(text_).substr(text_.find(name + " =") + 1), name))
        text_ += fmt::format("  (void){};\n", name);
    }
    return text_;
  }

 private:
  [[nodiscard]] bool only_shows() const { return replay_.checks.empty() && !replay_.is_fatal; }

  void add(const Step& step) {
    const auto check = std::ranges::find(replay_.checks, step.number, &Check::step);
    const bool is_judged = check != replay_.checks.end();
    if (!step.setup.empty() || (is_judged && !replay_.failure.empty())) text_ += '\n';
    if (!step.declaration.empty() && declared_.insert(step.function).second)
      text_ += statement(step.declaration);
    for (const std::string& line : step.setup)
      text_ += statement(line);
    if (!step.function.empty()) add_call(step, is_judged ? &*check : nullptr);
    if (replay_.failure.empty() || only_shows()) text_ += statement(step.display);
    for (const std::string& name : step.makes) {
      if (name.starts_with("binary") || name.starts_with("printed")) results_.push_back(name);
    }
  }

  void add_call(const Step& step, const Check* check) {
    Strings arguments = step.arguments;
    if (check != nullptr && check->wants_room) arguments[arguments.size() - 3] = "SPARE_ROOM";
    const std::string call = fmt::format("{}({})", step.function, fmt::join(arguments, ", "));
    const bool has_status = step.returns_status || std::ranges::count(arguments, "&status") != 0;
    const bool is_tested = check != nullptr && check->judged == Judged::status;
    const bool must_succeed = step.status == CL_SUCCESS && !is_tested && step.refusals.empty() &&
                              (step.purpose != Purpose::query || check != nullptr);

    if (replay_.is_fatal && &step == replay_.steps.back()) text_ += "  /* The last call. */\n";
    if (step.returns_status) {
      text_ += statement(must_succeed ? fmt::format("MUST({});", call)
                                      : fmt::format("status = {};", call));
    } else {
      if (is_tested) text_ += statement("status = NOT_WRITTEN;");
      text_ += statement(fmt::format("{}{};", step.assignment, call));
      if (must_succeed) text_ += statement("MUST(status);");
      if (!step.assignment.empty()) results_.push_back(split(step.assignment, " *=").back());
      if (step.function == "clSVMAlloc" && step.refusals.empty() && !replay_.checks.empty())
        text_ +=
            statement(fmt::format("MUST({} ? CL_SUCCESS : CL_OUT_OF_RESOURCES);", results_.back()));
    }
    if (has_status && !must_succeed) add_look_at_status(step);
    if (is_tested && (step.function == "clBuildProgram" || step.function == "clCompileProgram"))
      text_ += statement(fmt::format("show_build_log({});", arguments.front()));
  }

  void add_look_at_status(const Step& step) {
    if (replay_.is_fatal && !step.refusals.empty()) {
      // A crash may come after an invalid call that a right driver refuses.
      text_ += statement(
          fmt::format("expect_status(\"{}\", {});", step.function,
                      status_expectation(step.status.value_or(status_not_written), step.refusals)));
    } else if (replay_.is_fatal && !step.status) {
      text_ += statement("doubt_an_error();");
    } else if (only_shows() && step.status != CL_SUCCESS) {
      text_ += statement(fmt::format(R"(printf("{}: %d\n", status);)", step.function));
    }
  }

  const Replay& replay_;
  std::string text_;
  std::set<std::string> declared_;
  Strings results_;  ///< Variables that may stay unused.
};

}  // namespace

std::string program_text(const Background& background, const Replay& replay) {
  std::string body;
  for (const std::string& extension : background.extensions)
    body += statement(fmt::format("require_extension({});", string_literal(extension)));
  if (background.needs_images) body += statement("require_images();");
  if (replay.checks.empty() && !replay.failure.empty()) {
    body += statement(fmt::format("printf(\"ocl-utest found: %s\\n\",\n      {});",
                                  string_literal(replay.failure.substr(0, 2000))));
  }
  body += BodyWriter(replay).text();
  return fmt::format("{}\n{}\n{}\nstatic void replay(void) {{\n{}}}\n",
                     opening_comment(background, replay), settings(background, replay),
                     support_for(without_string_literals(body)), body);
}

}  // namespace utest::repro
