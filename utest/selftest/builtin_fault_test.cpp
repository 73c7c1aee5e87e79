// The built-ins' tests, through utest_run on a real driver: each family fails on a narrow fault
// that is planted in one overload, and names that overload and the kind of fault.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

struct PlantedFault {
  const char* test;
  const char* call;       ///< Its text in the kernel, up to the end of the statement.
  const char* statement;  ///< Added after it, to spoil `result`.
  const char* symptom;
};

void PrintTo(const PlantedFault& fault, std::ostream* stream) {
  *stream << fault.test;
}

class BuiltinFault : public ShellTest, public testing::WithParamInterface<PlantedFault> {};

TEST_P(BuiltinFault, IsCaughtAndNamed) {
  const PlantedFault& fault = GetParam();
  write("old", std::string("const ") + fault.call);
  write("new", std::string(fault.call) + fault.statement);
  const Finished run =
      sh(R"sh(LD_PRELOAD="$SHIM" SHIM_REPLACE="$(cat old)" SHIM_WITH="$(cat new)" )sh" +
         std::string("utest_run --device 0 --out out --repro none ") + fault.test);
  ASSERT_THAT(run, Exits(1));
  EXPECT_EQ(record(fault.test).symptom, fault.symptom) << run;
}

INSTANTIATE_TEST_SUITE_P(
    OneOverload, BuiltinFault,
    testing::Values(
        PlantedFault{"math.exp.float", "float8 result = exp(a);",
                     "if (a.s5 > 16 && a.s5 < 32) result.s5 = as_float(as_int(result.s5) + 5);",
                     "wrong_value:accuracy[width=8]"},
        PlantedFault{"math.cbrt.float", "float3 result = cbrt(a);", "if (a.z == 0) result.z = 0;",
                     "wrong_value:zero_sign[width=3]"},
        PlantedFault{"math.rint.float", "float result = rint(a);", "if (a == 2.5f) result = 3;",
                     "wrong_value[width=1]"},
        PlantedFault{"math.modf.float", "float2 result = modf(a, p);",
                     "if (isinf(a.y)) (*p).y = 0;",
                     "wrong_value:edge_case[width=2 space=global|width=2 space=local|width=2 "
                     "space=private]"},
        PlantedFault{"math.native_exp.float", "float4 result = native_exp(a);", "break;",
                     "assertion[width=4]"},
        PlantedFault{"integer.hadd.uchar", "uchar16 result = hadd(a, b);",
                     "if (a.s0 == 0) result.s0 += b.s0 == 255;", "wrong_value[width=16]"},
        PlantedFault{"integer.abs_diff.char", "uchar result = abs_diff(a, b);",
                     "if (a == 77 && b == -91) ++result;", "wrong_value[width=1]"},
        PlantedFault{"integer.shift_right.int", "int result = a >> b;", "if (b == 32) result = 0;",
                     "wrong_value[width=1]"},
        PlantedFault{"convert.int.float.rte", "float result = convert_float_rte(a);",
                     "if (a == 0x1000001) result += 2;", "wrong_value[width=1]"},
        PlantedFault{"convert.float.int.sat.rtn", "int4 result = convert_int4_sat_rtn(a);",
                     "if (a.w == INFINITY) result.w = -1;", "wrong_value[width=4]"},
        PlantedFault{"relational.isless.float", "int2 result = isless(a, b);",
                     "if (isnan(b.x)) result.x = -1;", "wrong_value:edge_case[width=2]"},
        PlantedFault{"relational.select.int", "int result = select(a, b, c);",
                     "if (c == 256) result = a;",
                     "wrong_value[width=1 condition=signed|width=1 condition=unsigned]"},
        PlantedFault{"common.cross.float", "float4 result = cross(a, b);",
                     "if (all(isnormal(a) & isnormal(b))) result.w = 1;",
                     "wrong_value:edge_case[width=4]"}));

using ExhaustiveLevel = ShellTest;

// Only the sweep has this input, and only a digest of the faulty width's results leaves the device.
TEST_F(ExhaustiveLevel, FindsOneWrongValueInOneWidth) {
  const std::string run = "utest_run --device 0 --out out --level exhaustive integer.hadd.uchar";
  ASSERT_THAT(sh(run), Exits(0));
  const Finished faulty =
      sh("LD_PRELOAD=\"$SHIM\" SHIM_REPLACE='const uchar8 result = hadd(a, b);' SHIM_WITH='uchar8 "
         "result = hadd(a, b); result += as_uchar8(a == (uchar)77 & b == (uchar)165);' " +
         run);
  EXPECT_THAT(faulty, Exits(1));
  EXPECT_EQ(record("integer.hadd.uchar").symptom, "wrong_value[width=8]") << faulty;
}

using BuiltinInput = ShellTest;

TEST_F(BuiltinInput, RunsTheUsersOperandsAndPrintsTheResults) {
  const std::string run = "utest_run --device 0 ";
  EXPECT_THAT(sh(run + "math.fdim.float --input 0x1.8p1,-2.5f --input=-inf,bits:0x1"),
              AllOf(Prints(0, "width=16: fdim(a, b) of 0x1.8p+1,-0x1.4p+1 gives 0x1.6p+2 (5.5)"),
                    Prints(0, "-inf,0x1p-149 gives")));
  EXPECT_THAT(sh(run + "math.fdim.float --input 1"), Refuses("takes 2 numbers"));
  EXPECT_THAT(sh(run + "math.fdim.float --input 1,0x3f800000"), Refuses("takes a float"));
  EXPECT_THAT(sh(run + "integer.abs.char --input 128"), Refuses("takes a char"));
  EXPECT_THAT(sh(run + "math.fdim.float smoke.buffer --input 1,2"), Prints(0, "takes no --input"));
  EXPECT_THAT(sh(run + "common.max.float --input nan,1"), Refuses("has no specified result"));
}

TEST_F(BuiltinInput, APassRecordsItsWorstError) {
  ASSERT_THAT(sh("utest_run --device 0 --out out math.log2.float --level full"), Exits(0));
  const TestRecord pass = record("math.log2.float");
  ASSERT_TRUE(pass.worst_error);
  EXPECT_EQ(pass.worst_error->limit, 3);
  EXPECT_THAT(pass.worst_error->error, AllOf(testing::Gt(0.49), testing::Le(3)));
  EXPECT_GT(pass.checks, 6U << 22);
  EXPECT_THAT(read("out/report.html"), HasSubstr("of the 3 allowed, in log2(a) of "));
}

}  // namespace
}  // namespace utest
