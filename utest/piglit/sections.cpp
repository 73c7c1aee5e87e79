#include "utest/piglit/sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "utest/harness/text.hpp"
#include "utest/piglit/words.hpp"

namespace utest::piglit {
namespace {

using Kind = Section::Kind;

constexpr std::string_view comment_start = "/*!";
constexpr std::string_view comment_end = "!*/";

/// Unlike `read_lines`, this keeps the indentation, which a program and a continued line need.
class Lines {
 public:
  Lines(std::string_view text, int first_number) : rest_(text), number_(first_number - 1) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  /// Of the line last taken.
  [[nodiscard]] int number() const { return number_; }

  std::string_view take() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    return line;
  }

 private:
  std::string_view rest_;
  int number_;
};

std::string_view without_comment(std::string_view line) {
  const std::string_view code = line.substr(0, line.find('#'));
  return code.substr(0, code.find_last_not_of(" \t") + 1);
}

std::optional<Kind> heading_of(std::string_view line) {
  const std::string_view text = trimmed(without_comment(line));
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  const std::string name =
      fmt::format("{}", fmt::join(split(lower_case(text.substr(1, text.size() - 2)), " \t"), " "));
  if (name == "config") return Kind::config;
  if (name == "test") return Kind::test;
  if (name == "program source") return Kind::program_source;
  if (name == "program binary") return Kind::program_binary;
  return std::nullopt;
}

bool holds_program(const Section& section) {
  return section.kind == Kind::program_source || section.kind == Kind::program_binary;
}

/// Takes the lines that continue `first` too.
Entry parse_entry(std::string_view first, Lines& lines) {
  const int number = lines.number();
  if (first.starts_with('[')) {
    throw Malformed(
        fmt::format("{} is none of [config], [test], [program source] and [program binary]",
                    in_quotes(first)),
        number);
  }
  const std::size_t colon = first.find(':');
  if (colon == std::string_view::npos) {
    throw Malformed(fmt::format("expected 'key: value', but found {}. A value goes on only right "
                                "below a line that ends in \\",
                                in_quotes(first)),
                    number);
  }
  std::string value(first.substr(colon + 1));
  while (value.ends_with('\\')) {
    value.pop_back();
    value += without_comment(lines.take());
  }
  return {number, lower_case(trimmed(first.substr(0, colon))), std::string(trimmed(value))};
}

std::vector<Section> parse_lines(Lines lines) {
  std::vector<Section> sections;
  while (!lines.at_end()) {
    const std::string_view line = lines.take();
    const std::string_view code = trimmed(without_comment(line));
    if (const std::optional<Kind> kind = heading_of(code)) {
      sections.push_back({*kind, lines.number()});
    } else if (!sections.empty() && holds_program(sections.back())) {
      sections.back().program.append(line).push_back('\n');
    } else if (!code.empty()) {
      Entry entry = parse_entry(code, lines);
      if (sections.empty()) throw Malformed("expected [config] before the first key", entry.line);
      sections.back().entries.push_back(std::move(entry));
    }
  }
  return sections;
}

int line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

/// A heading tells a test from source with a Doxygen comment, which also starts with "/*!".
std::optional<std::size_t> find_heading(std::string_view source) {
  for (Lines lines(source, 1); !lines.at_end();) {
    std::string_view line = trimmed(lines.take());
    if (line.starts_with(comment_start)) line.remove_prefix(comment_start.size());
    if (heading_of(line.substr(0, line.find(comment_end)))) return line.data() - source.data();
  }
  return std::nullopt;
}

}  // namespace

std::vector<Section> parse_sections(std::string_view text) {
  return parse_lines({text, 1});
}

std::vector<Section> parse_comment_sections(std::string_view source) {
  const std::optional<std::size_t> heading = find_heading(source);
  if (!heading && source.find(comment_end) == std::string_view::npos) return {};

  const std::size_t inside = heading.value_or(source.find(comment_end));
  const std::size_t opening = source.rfind(comment_start, inside);
  if (opening == std::string_view::npos) {
    if (!heading) return {};
    throw Malformed("sections belong in a comment that starts with /*!", line_at(source, inside));
  }
  const std::size_t start = opening + comment_start.size();
  const std::size_t end = source.find(comment_end, start);
  if (end == std::string_view::npos) {
    throw Malformed("this /*! comment does not end with !*/", line_at(source, opening));
  }
  if (const std::optional<std::size_t> stray = find_heading(source.substr(end))) {
    throw Malformed("this section is outside the first /*! comment", line_at(source, end + *stray));
  }
  return parse_lines({source.substr(start, end - start), line_at(source, start)});
}

}  // namespace utest::piglit
