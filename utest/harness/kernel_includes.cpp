#include "utest/harness/kernel_includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "utest/harness/digest.hpp"
#include "utest/harness/text.hpp"

namespace utest {
namespace {

/// Gives the code of one line after another, without comments.
class CommentFilter {
 public:
  std::string code_of(std::string_view line) {
    std::string code;
    char open_quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string_view pair = line.substr(i, 2);
      if (in_comment_) {
        in_comment_ = pair != "*/";
        if (!in_comment_) ++i;
      } else if (open_quote != 0) {
        code += line[i];
        if (line[i] == open_quote) open_quote = 0;
        if (line[i] == '\\') ++i;
      } else if (pair == "//") {
        break;
      } else if (pair == "/*") {
        in_comment_ = true;
        ++i;
      } else {
        code += line[i];
        if (line[i] == '"' || line[i] == '\'') open_quote = line[i];
      }
    }
    return code;
  }
  [[nodiscard]] bool in_comment() const { return in_comment_; }

 private:
  bool in_comment_ = false;
};

/// What follows `#directive` on a line of code, if that is how the line begins.
std::optional<std::string_view> argument_of(std::string_view directive, std::string_view code) {
  code = trimmed(code);
  if (!code.starts_with('#')) return std::nullopt;
  code = trimmed(code.substr(1));
  if (!code.starts_with(directive)) return std::nullopt;
  return trimmed(code.substr(directive.size()));
}

std::optional<std::string> included_name(std::string_view code) {
  const std::string_view name = argument_of("include", code).value_or("");
  if (name.size() < 3 || name.front() != '"' || name.back() != '"') return std::nullopt;
  return std::string(name.substr(1, name.size() - 2));
}

/// Makes a build log name the file and the line that the author sees.
std::string line_marker(std::size_t line, const Source& source) {
  return fmt::format("#line {} \"{}\"\n", line,
                     std::filesystem::path(source.name).filename().string());
}

/// `includers` are the files being expanded, outermost first.
std::string expand(const Source& source, const FindHeader& find_header,
                   std::vector<std::string> includers) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const bool is_header = !includers.empty();
  includers.push_back(source.name);
  std::string_view rest = source.text;
  if (is_header && rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());

  std::string text = is_header ? line_marker(1, source) : "";
  CommentFilter filter;
  bool is_once_only = false;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const bool began_in_comment = filter.in_comment();
    const std::string code = filter.code_of(line);
    const std::optional<std::string> name = included_name(code);
    const std::optional<Source> header = name ? find_header(source.name, *name) : std::nullopt;
    const bool is_pragma_once = is_header && argument_of("pragma", code) == "once";
    if (!header && !is_pragma_once) {
      text += line;
      continue;
    }
    is_once_only = is_once_only || is_pragma_once;
    if (began_in_comment) text += "*/\n";
    // Headers that include each other have guards, under which the inner copy would be empty.
    if (header && std::ranges::count(includers, header->name) == 0)
      text += expand(*header, find_header, includers) + '\n';
    text += line_marker(number, source) + (filter.in_comment() ? "/*\n" : "\n");
  }
  if (!is_once_only) return text;
  // Only the driver knows which #include is the first to be reached.
  return fmt::format("#ifndef UTEST_ONCE_{0:x}\n#define UTEST_ONCE_{0:x}\n{1}\n#endif",
                     digest_of(source.text), text);
}

}  // namespace

std::string with_headers(const Source& source, const FindHeader& find_header) {
  return expand(source, find_header, {});
}

}  // namespace utest
