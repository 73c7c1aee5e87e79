// Text, strings and pointers, and printf among other code. In a statement, `seven` is an int that
// the compiler does not know.
#include <algorithm>
#include <cctype>

#include "utest/query.hpp"
#include "utest/suites/printf/printer.hpp"

namespace utest::printing {
namespace {

/// In an expected output, a pointer's printing characters.
constexpr char any_pointer = '@';

struct Sample {
  std::string label;
  std::string statement;
  std::string output;
  std::optional<cl_int> result{};  ///< What the statement leaves in `results[0]`.
};

struct Topic {
  std::string name;
  std::string rule;
  std::vector<Sample> samples;
};

const std::string long_text = std::string(500, 'x') + std::string(499, 'y') + "z";

// Compilers that take printf for the C library's turn the simplest calls into puts and putchar.
const Topic topics[] = {
    {"text",
     "Ordinary characters of the format are copied unchanged.",
     {{"line", R"(printf("plain text\n"))", "plain text\n"},
      {"newline", R"(printf("\n"))", "\n"},
      {"empty", R"(printf(""))", ""},
      {"lines", R"(printf("one\n\ntwo\n"))", "one\n\ntwo\n"},
      {"escapes", R"(printf("\t\\ \" \' \101\x42 \a\b\f\r\v\?\n"))", "\t\\ \" ' AB \a\b\f\r\v?\n"},
      {"backslash", R"(printf("\\n \\t\n"))", "\\n \\t\n"},
      {"punctuation", R"(printf("{0} {} $1 a:b;c,d v4 #\n"))", "{0} {} $1 a:b;c,d v4 #\n"},
      {"long", "printf(\"" + long_text + "\\n\")", long_text + "\n"}}},
    {"percent",
     "%% writes a percent sign and takes no argument.",
     {{"alone", R"(printf("%%\n"))", "%\n"},
      {"before_letter", R"(printf("%%d %%s %%v4hld\n"))", "%d %s %v4hld\n"},
      {"around_number", R"(printf("%%%d%% %d\n", seven, seven + 1))", "%7% 8\n"}}},
    {"before_conversion",
     "The text before a conversion is written unchanged.",
     {{"scalar", R"(printf("text [%d]\n", seven))", "text [7]\n"},
      {"vector", R"(printf("text [%v2hld]\n", (int2)(seven, 8)))", "text [7,8]\n"}}},
    {"after_conversion",
     "A conversion ends with its specifier.",
     {{"letters", R"(printf("%dd %uv2 %xl %d.5f\n", seven, 8u, 9u, 10))", "7d 8v2 9l 10.5f\n"},
      {"vector", R"(printf("%v2hldd v%d\n", (int2)(seven, 8), 9))", "7,8d v9\n"}}},
    {"string.plain",
     "%s writes the characters of a literal string.",
     {{"line", R"(printf("%s\n", "a string"))", "a string\n"},
      {"whole", R"(printf("%s", "a line\n"))", "a line\n"},
      {"empty", R"(printf("[%s]\n", ""))", "[]\n"},
      {"percent", R"(printf("%s %d\n", "%d%% \\n", seven))", "%d%% \\n 7\n"},
      {"inner_null", R"(printf("[%s]\n", "ab\0cd"))", "[ab]\n"},
      {"long", R"(printf("%s\n", ")" + long_text + "\")", long_text + "\n"}}},
    {"string.among_arguments",
     "Each conversion takes the next argument.",
     {{"strings", R"(printf("%s%s %s %s\n", "a", "bcd", "efghi", "a"))", "abcd efghi a\n"},
      {"numbers", R"(printf("%d %s %f %s %c\n", seven, "up", 0.5f, "to", 'x'))",
       "7 up 0.500000 to x\n"},
      {"vector", R"(printf("%s %v2hld %s\n", "(", (int2)(seven, 8), "end"))", "( 7,8 end\n"}}},
    {"string.width",
     "A width pads a string with spaces, and never cuts it.",
     {{"right", R"(printf("[%6s]\n", "abc"))", "[   abc]\n"},
      {"left", R"(printf("[%-6s]\n", "abc"))", "[abc   ]\n"},
      {"narrow", R"(printf("[%2s]\n", "abc"))", "[abc]\n"},
      {"empty", R"(printf("[%2s]\n", ""))", "[  ]\n"}}},
    {"string.precision",
     "A precision is the most bytes of a string that are written.",
     {{"cut", R"(printf("[%.2s]\n", "abc"))", "[ab]\n"},
      {"ample", R"(printf("[%.9s]\n", "abc"))", "[abc]\n"},
      {"zero", R"(printf("[%.0s|%.s]\n", "abc", "def"))", "[|]\n"},
      {"padded", R"(printf("[%5.2s|%-5.1s]\n", "abc", "def"))", "[   ab|d    ]\n"}}},
    {"wide_field",
     "A field is as wide as the format says.",
     {{"spaces", R"(printf("%300d\n", seven))", std::string(299, ' ') + "7\n"},
      {"zeros", R"(printf("%0300d\n", seven))", std::string(299, '0') + "7\n"},
      {"digits", R"(printf("%.100d\n", seven))", std::string(99, '0') + "7\n"}}},
    {"pointer",
     "%p writes printing characters for a pointer into any address space.",
     {{"global", R"(printf("%d %p %d\n", seven, (global void *)results, 8))", "7 @ 8\n"},
      {"constant", R"(printf("%d %p %d\n", seven, (constant void *) "text", 8))", "7 @ 8\n"},
      {"local", R"(printf("%d %p %d\n", seven, (local void *)scratch, 8))", "7 @ 8\n"},
      {"private", R"(printf("%d %p %d\n", seven, (void *)&seven, 8))", "7 @ 8\n"}}},
    {"arguments.constant",
     "Constant arguments are written as others are.",
     {{"scalars", R"(printf("%d %u %c %.2f\n", -5, 6u, 'c', 1.25f))", "-5 6 c 1.25\n"},
      {"character", R"(printf("%c", '\n'))", "\n"},
      {"vectors", R"(printf("%v4hhu %.1v2hlf\n", (uchar4)(1, 2, 3, 250), (float2)(4.5f)))",
       "1,2,3,250 4.5,4.5\n"}}},
    {"arguments.constant_vectors",
     "Each conversion takes the next argument.",
     {{"wide", R"(printf("%v16hlg %v16hlg\n", (float16)(6), (float16)(7)))",
       "6,6,6,6,6,6,6,6,6,6,6,6,6,6,6,6 7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7\n"},
      {"narrow", R"(printf("%v3hlg %v2hlg\n", (float3)(1, 2, 3), (float2)(4, 5)))",
       "1,2,3 4,5\n"}}},
    {"arguments.promoted",
     "An integer that is narrower than int is promoted, and keeps its value.",
     {{"signed", R"(printf("%d %d\n", (char)-seven, (short)(-100 * seven)))", "-7 -700\n"},
      {"unsigned", R"(printf("%d %d\n", (uchar)-seven, (ushort)-seven))", "249 65529\n"},
      {"bool", R"(printf("%d\n", (bool)seven))", "1\n"}}},
    {"arguments.excess",
     "Arguments that the format does not need are evaluated, and otherwise ignored.",
     {{"some", R"(int n = seven; printf("%d\n", 1, n++, 2.0f); printf("%d\n", n))", "1\n8\n"},
      {"all", R"(int n = seven; printf("none\n", n++); printf("%d\n", n))", "none\n8\n"}}},
    {"sequence",
     "Each call that a work-item executes writes its own arguments, once.",
     {{"parts", R"(printf("a"); printf("%d", seven); printf("%c", 'b'); printf("\n"))", "a7b\n"},
      {"loop", R"(for (int i = 4; i < seven; ++i) printf("%d\n", i))", "4\n5\n6\n"},
      {"branch", R"(if (seven > 7) printf("more\n"); else printf("not %d\n", seven + 1))",
       "not 8\n"},
      {"same_format", R"(printf("%d\n", seven); printf("%d\n", -seven))", "7\n-7\n"},
      {"function", R"(print_twice(seven); print_twice(1))", "7\n14\n1\n2\n"},
      {"vectors",
       R"(printf("%v8hld\n", (int8)seven); printf("%v3hld\n", (int3)(1, 2, seven));)"
       R"(printf("%v8hld\n", (int8)(seven + 1)))",
       "7,7,7,7,7,7,7,7\n1,2,7\n8,8,8,8,8,8,8,8\n"}}},
    {"return_value",
     "printf returns 0 when it succeeds, and not a count.",
     {{"text", R"(results[0] = seven + printf("text\n"))", "text\n", 7},
      {"empty", R"(results[0] = seven + 1 + printf(""))", "", 8},
      {"numbers", R"(results[0] = seven + 2 + printf("%d %d\n", seven, 8))", "7 8\n", 9},
      {"string", R"(results[0] = seven + 3 + printf("%s\n", "text"))", "text\n", 10}}},
};

bool matches(std::string_view output, std::string_view expected) {
  const std::size_t mark = expected.find(any_pointer);
  if (mark == std::string_view::npos) return output == expected;
  if (output.size() < expected.size() || !output.starts_with(expected.substr(0, mark)) ||
      !output.ends_with(expected.substr(mark + 1))) {
    return false;
  }
  return std::ranges::all_of(output.substr(mark, output.size() - expected.size() + 1),
                             [](unsigned char c) { return std::isprint(c) != 0; });
}

std::vector<Script> scripts() {
  std::vector<Script> all;
  for (const Topic& topic : topics) {
    Script& script = all.emplace_back(Script{"printf." + topic.name, {}});
    for (const Sample& sample : topic.samples)
      script.statements.push_back(sample.statement);
    script.printed_values = 3 * topic.samples.size();
  }
  return all;
}

void check_topic(Test& t, const Topic& topic) {
  Printer printer(t, scripts());
  const auto buffer_size = device_value<std::size_t>(t, CL_DEVICE_PRINTF_BUFFER_SIZE);
  for (std::size_t i = 0; i < topic.samples.size(); ++i) {
    const Sample& sample = topic.samples[i];
    // An embedded device's buffer may have just 1 KiB, and a call may take more than its text.
    if (2 * sample.output.size() > buffer_size) continue;
    t.subcase("form", sample.label, [&] {
      const std::string output = printer.print(i);
      std::optional<Finding> finding;
      if (!matches(output, sample.output)) {
        finding = wrong_output(sample.statement, sample.output, output);
      }
      t.record(finding, 1);
      if (sample.result) {
        t.expect_equal(printer.result(), *sample.result, {"the result of " + sample.statement});
      }
    });
  }
}

const RegisterLater tests{[] {
  for (const Topic& topic : topics) {
    register_test({.name = "printf." + topic.name,
                   .rule = topic.rule,
                   .needs = {needs::opencl(1, 2)},
                   .batch = "printf.statements"},
                  [&topic](Test& t) { check_topic(t, topic); });
  }
}};

}  // namespace
}  // namespace utest::printing
