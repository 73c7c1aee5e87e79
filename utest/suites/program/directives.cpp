// OpenCL C, Preprocessor Directives and Macros: what it takes over from C99, and its pragmas.
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

struct Directives {
  std::string name;
  std::string prelude;
  std::vector<Claim> claims;
};

const std::vector<Directives> directives{
    {.name = "replacement",
     .prelude = R"(
       enum { counter = 5, twice = 3 };
       #define counter (counter + 1)
       #define twice(x) (2 * (x))
       #define QUOTE(x) #x
       #define QUOTE_VALUE(x) QUOTE(x)
       #define JOIN(a, b) a ## b
       #define SECOND(a, b) b
       #define NUMBER 1
       #undef NUMBER
       #define NUMBER 1234
       #define CONTIN\
UED 4 + /* A comment
       counts as one space. */ 5
     )",
     .claims = {{"counter", 6},
                {"twice(twice(1 + 1))", 8},
                {"twice", 3},
                {"sizeof QUOTE(NUMBER)", 7},
                {"sizeof QUOTE_VALUE(NUMBER)", 5},
                {"sizeof QUOTE(  a   +   b  )", 6},
                {"JOIN(NUM, BER)", 1234},
                {"JOIN(, 12)", 12},
                {"1 JOIN(<, <) 4", 16},
                {"SECOND((1, 2), 3)", 3},
                {"CONTINUED", 9}}},
    {.name = "conditions",
     .prelude = R"(
       #define ZERO 0
       #if ZERO || UNKNOWN_NAME
       #error An unknown name counts as 0.
       #elif defined ZERO && !defined(UNKNOWN_NAME)
       #  ifndef ZERO
       #    define BRANCH 1
       #  else
       #    define BRANCH 2
       #  endif
       #elif 1
       #define BRANCH 3
       #endif
       #
       #if 0
       #no_such_directive is skipped
       #endif
       #if -1 > 0u && -7 / 2 == -3 && (1 ? 2 : 1 / 0) == 2
       #define ARITHMETIC 1
       #else
       #define ARITHMETIC 0
       #endif
     )",
     .claims = {{"BRANCH", 2}, {"ARITHMETIC", 1}}},
    // Whatever a driver puts before the source must not shift its lines.
    {.name = "lines_and_names",
     .prelude = R"(enum { first = __LINE__,
       second = __LINE__ };
       #line 500 "named.cl"
       enum { renumbered = __LINE__ };
       constant char file[] = __FILE__;
       int name_size(void) { return sizeof __func__; }
     )",
     .claims = {{"first", 1},
                {"second", 2},
                {"renumbered", 500},
                {"sizeof file", 9},
                {"file[7]", 'l'},
                {"name_size()", 10},
                {"__func__[0]", 'r'}}},
    {.name = "pragmas",
     .prelude = R"(
       #define ON no macro is replaced in an OPENCL pragma
       #pragma utest_unknown_pragma is ignored
       #pragma OPENCL FP_CONTRACT ON
       #pragma OPENCL FP_CONTRACT OFF
       #pragma OPENCL FP_CONTRACT DEFAULT
       _Pragma("OPENCL FP_CONTRACT OFF")
       int after_pragmas(void) {
         #pragma OPENCL FP_CONTRACT ON
         return 1;
       }
     )",
     .claims = {{"after_pragmas()", 1}}},
};

const Register directive_tests{
    {.name = "program.directive",
     .rule = "The preprocessor is that of C99, with __func__ and the OPENCL pragmas.",
     .needs = {needs::opencl(1, 2)}},
    directives,
    [](Test& t, const Directives& row) {
      expect_claims(t, built(t, source_for(row.prelude, row.claims)), row.claims);
    }};

const Register error_test{
    {.name = "program.directive.error", .rule = "An #error directive makes the build fail."},
    [](Test& t) {
      t.expect_status(try_build(created(t, value_source() + "#error on purpose\n"), nullptr),
                      {CL_BUILD_PROGRAM_FAILURE}, "clBuildProgram");
    }};

}  // namespace
}  // namespace utest::programs
