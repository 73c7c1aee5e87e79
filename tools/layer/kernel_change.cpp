#include "tools/layer/kernel_change.hpp"

#include <cctype>
#include <cstring>
#include <stdexcept>

namespace utest::layer {
namespace {

// Internal linkage lets programs with a prelude be linked, and OpenCL C 1.1 has no `static`.
constexpr std::string_view helpers = R"(
#define UTEST_OWN __attribute__((overloadable, internal_linkage, always_inline, unused))
UTEST_OWN float utest_ulps(float x, int n) { return as_float(as_int(x) + n); }
#ifdef UTEST_cl_khr_fp64
UTEST_OWN double utest_ulps(double x, int n) { return as_double(as_long(x) + n); }
#endif
#ifdef UTEST_cl_khr_fp16
UTEST_OWN half utest_ulps(half x, int n) { return as_half((short)(as_short(x) + n)); }
#endif
#define ulps utest_ulps
#define real utest_real
)";

bool is_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool has_word(std::string_view text, std::string_view word) {
  for (auto start = text.find(word); start != text.npos; start = text.find(word, start + 1)) {
    const std::size_t end = start + word.size();
    const bool is_option = start >= 2 && text.substr(start - 2, 2) == "-D";
    if ((start == 0 || is_option || !is_letter(text[start - 1])) &&
        (end == text.size() || !is_letter(text[end]))) {
      return true;
    }
  }
  return false;
}

std::string last_word(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && is_letter(text[start - 1]))
    --start;
  return std::string(text.substr(start));
}

struct Overload {
  std::string result;
  std::string name;
  std::string parameters;  ///< With their parentheses, like the arguments.
  std::string arguments = "(";

  explicit Overload(const std::string& signature) {
    const std::size_t open = signature.find('(');
    if (open == signature.npos || !signature.ends_with(')'))
      throw std::invalid_argument(signature + " is not like 'float4 sin(float4 x)'");
    name = last_word(signature.substr(0, open));
    result = signature.substr(0, open - name.size());
    parameters = signature.substr(open);
    for (std::size_t end = open; end < signature.size(); ++end) {
      if (signature[end] == ',' || signature[end] == ')')
        arguments += last_word(signature.substr(0, end)) + signature[end];
    }
  }

  [[nodiscard]] std::string full_body(const std::string& body) const {
    if (has_word(body, "real")) return body;
    if (result == "void ") return "real" + arguments + "; " + body;
    return result + "r = real" + arguments + "; " + body + " return r;";
  }

  /// With clang, an overload that has enable_if wins over one that is otherwise the same.
  [[nodiscard]] std::string definition(const std::string& body) const {
    const std::string call = (result == "void " ? "" : "return ") + name + arguments;
    return "UTEST_OWN " + result + "real" + parameters + " { " + call + "; }\n" +  //
           "UTEST_OWN " + result + name + parameters + " __attribute__((enable_if(1, \"\"))) {\n" +
           full_body(body) + "\n}\n";
  }
};

}  // namespace

KernelChange::KernelChange(const Change& change) : change_(change) {
  if (change.kind == Change::Kind::overload) word_ = Overload(change.subject).name;
  if (change.kind == Change::Kind::prelude) word_ = change.subject;
  const char* pattern = word_.empty() ? change.subject : "##";
  if (regcomp(&pattern_, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
    throw std::invalid_argument(std::string(pattern) + " is no POSIX extended expression");
}

bool KernelChange::is_named_in(const std::string& text) const {
  if (!word_.empty()) return has_word(text, word_);
  return regexec(&pattern_, text.c_str(), 0, nullptr, 0) == 0;
}

bool KernelChange::may_be_pasted_in(const std::string& text) const {
  return !word_.empty() && text.find("##") != text.npos;
}

std::string KernelChange::prelude(bool as_placebo) const {
  if (change_.kind == Change::Kind::prelude && !as_placebo) return change_.code;
  if (change_.kind != Change::Kind::overload) return "";
  std::string text;
  std::string ending = "#undef ulps\n#undef real\n";
  for (const std::string& extension : extensions_for(change_)) {
    text += "#ifdef " + extension + "\n#define UTEST_" + extension + "\n";
    text += "#pragma OPENCL EXTENSION " + extension + " : enable\n";
    ending += "#endif\n";
  }
  return text.append(helpers) +
         Overload(change_.subject).definition(as_placebo ? "" : change_.code) + ending;
}

std::string KernelChange::rewritten(const std::string& source) const {
  if (change_.kind != Change::Kind::rewrite) return source;
  std::string result;
  const char* rest = source.c_str();
  regmatch_t groups[10];
  while (regexec(&pattern_, rest, std::size(groups), groups, result.empty() ? 0 : REG_NOTBOL) ==
             0 &&
         groups[0].rm_eo > 0) {
    result.append(rest, groups[0].rm_so);
    for (const char* letter = change_.code; *letter != '\0'; ++letter) {
      if (letter[0] != '\\' || std::isdigit(letter[1]) == 0) {
        result += *letter;
      } else if (const regmatch_t& group = groups[*++letter - '0']; group.rm_so >= 0) {
        result.append(rest + group.rm_so, rest + group.rm_eo);
      }
    }
    rest += groups[0].rm_eo;
  }
  return result + rest;
}

std::vector<std::string> extensions_for(const Change& change) {
  if (change.kind != Change::Kind::overload) return {};
  const std::string text = std::string(change.subject) + ' ' + change.code;
  const auto has_type = [&](const std::string& scalar) {
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
      if (has_word(text, scalar + width)) return true;
    }
    return false;
  };
  std::vector<std::string> extensions;
  if (has_type("double")) extensions.emplace_back("cl_khr_fp64");
  // vload_half and its kin take a pointer to half without the extension.
  const bool only_stores_half = Overload(change.subject).name.find("_half") != std::string::npos &&
                                change.subject[std::strcspn(change.subject, "*")] != '\0';
  if (has_type("half") && !only_stores_half) extensions.emplace_back("cl_khr_fp16");
  return extensions;
}

}  // namespace utest::layer
