#include "utest/repro/c_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "utest/harness/text.hpp"
#include "utest/opencl.hpp"
#include "utest/report/printable.hpp"

namespace utest::repro {

/// The headings and definitions of CL/cl.h, which the build copies out of it.
extern const std::string_view header_constants;

namespace {

struct Constant {
  std::string heading;
  std::string name;
  std::uint64_t value;
};

/// Of a line such as "#define CL_X 0x1000" or "#define CL_Y (1 << 3)".
std::optional<std::uint64_t> defined_value(const Strings& words) {
  if (words.size() >= 3 && words[2].starts_with("0x"))
    return parse_number<std::uint64_t>(words[2].substr(2), 16);
  if (words.size() < 5 || words[3] != "<<") return std::nullopt;
  return std::uint64_t{1} << parse_number<int>(words[4]).value_or(0);
}

const std::vector<Constant>& constants() {
  static const std::vector<Constant> all = [] {
    std::vector<Constant> found;
    std::string heading;
    for (const std::string& line : split(header_constants, "\n")) {
      const Strings words = split(line, " ()");
      if (line.starts_with("/*")) {
        heading = words.at(1);
      } else if (const std::optional<std::uint64_t> value = defined_value(words)) {
        found.push_back({heading, words[1], *value});
      }
    }
    return found;
  }();
  return all;
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool could_be_trigraph = c == '?' && literal.back() == '?';
    if (c == '\n') {
      literal += "\\n";
    } else if (c < ' ' || c > '~') {
      literal += fmt::format("\\{:03o}", c);
    } else {
      if (c == '"' || c == '\\' || could_be_trigraph) literal += '\\';
      literal += static_cast<char>(c);
    }
  }
  return literal + '"';
}

std::string comment_lines(std::string_view text) {
  std::string safe;
  for (const char c : indented(printable(text), " * ")) {
    const std::string pair{safe.empty() ? ' ' : safe.back(), c};
    if (pair == "*/" || pair == "/*" || pair == "??") safe += ' ';
    if (pair == " \n") safe.pop_back();
    safe += c;
  }
  return safe;
}

std::string size_literal(std::uint64_t size) {
  if (size == SIZE_MAX) return "SIZE_MAX";
  return size >= 1U << 31 ? fmt::format("{:#x}", size) : std::to_string(size);
}

std::string number_literal(const Value& value) {
  if (value.type.kind == ValueType::Kind::unsigned_integer) return size_literal(value.bits);
  if (value.type.kind == ValueType::Kind::signed_integer)
    return value.as_signed() == INT64_MIN ? "INT64_MIN" : std::to_string(value.as_signed());
  const double number = value.as_double();
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number < 0 ? "-INFINITY" : "INFINITY";
  return fmt::format("{:a}", number);
}

std::string array_literal(std::string_view type, const Strings& elements) {
  return fmt::format("({}[]){{{}}}", type, fmt::join(elements, ", "));
}

std::string bytes_literal(std::span<const std::uint8_t> bytes) {
  const std::size_t size = bytes.size() % 4 == 0 ? 4 : bytes.size() % 2 == 0 ? 2 : 1;
  Strings elements;
  for (std::size_t offset = 0; offset < bytes.size(); offset += size) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes[offset], size);
    elements.push_back(bits < 256 ? std::to_string(bits) : fmt::format("{:#x}", bits));
  }
  return array_literal(size == 4 ? "cl_uint" : size == 2 ? "cl_ushort" : "cl_uchar", elements);
}

std::string status_name(int status) {
  if (status == status_not_written) return "NOT_WRITTEN";
  const std::string name = status_value(status).text;
  return name.starts_with("CL_") && !name.ends_with("_KHR") ? name : std::to_string(status);
}

std::string constant_name(std::uint64_t value) {
  constexpr std::uint64_t first_unique_name = 0x900;
  if (value < first_unique_name) return std::to_string(value);
  const auto found = std::ranges::find(constants(), value, [](const Constant& constant) {
    return constant.heading.ends_with("flags") ? 0 : constant.value;
  });
  return found == constants().end() ? fmt::format("{:#x}", value) : found->name;
}

std::string flag_names(std::string_view type, std::uint64_t flags) {
  Strings names;
  for (const Constant& constant : constants()) {
    if (constant.heading == type && constant.value == flags) return constant.name;
  }
  for (const Constant& constant : constants()) {
    if (constant.heading != type || (flags & constant.value) != constant.value) continue;
    names.push_back(constant.name);
    flags &= ~constant.value;
  }
  if (flags != 0) names.push_back(fmt::format("{:#x}", flags));
  return names.empty() ? "0" : fmt::format("{}", fmt::join(names, " | "));
}

std::string status_expectation(int recorded, const std::vector<int>& allowed) {
  Strings names(allowed.size());
  std::ranges::transform(allowed, names.begin(), status_name);
  return fmt::format("RECORDED({}), ALLOWED_CODES({})", status_name(recorded),
                     fmt::join(names, ", "));
}

}  // namespace utest::repro
