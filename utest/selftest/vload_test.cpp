// Each family of the vload group fails on a built-in that a prelude makes slightly wrong.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

struct WrongBuiltin {
  const char* name;
  const char* test;
  const char* function;
  /// For a load, in terms of `offset` and `p`; for a store, also of `data`.
  const char* replacement;
  const char* subcase;  ///< The only one that may fail among those with its key.
  const char* message;
};

void PrintTo(const WrongBuiltin& fault, std::ostream* stream) {
  *stream << fault.name;
}

class Vload : public ShellTest {
 protected:
  Finished run_with(const std::string& function, const std::string& replacement,
                    const std::string& test) {
    const std::string parameters = function.starts_with("vload") ? "offset, p" : "data, offset, p";
    // Some drivers rename their built-ins with macros of their own.
    write("prelude.cl",
          "#undef " + function + "\n#define " + function + "(" + parameters + ") " + replacement);
    return sh("LD_PRELOAD=\"$SHIM\" SHIM_PRELUDE=prelude.cl utest_run --device 0 --out out " +
              test);
  }
};

class VloadFault : public Vload, public testing::WithParamInterface<WrongBuiltin> {};

TEST_P(VloadFault, FailsThatWidthAloneAndNamesTheOverload) {
  const WrongBuiltin& fault = GetParam();
  const Finished run = run_with(fault.function, fault.replacement, fault.test);
  if (run.status == 77) GTEST_SKIP() << run;
  ASSERT_THAT(run, Prints(1, fault.message));
  for (const char* space : {"global", "local", "private"})
    EXPECT_THAT(run.out, HasSubstr(std::string("space=") + space + " " + fault.subcase));
  EXPECT_EQ(occurrences(run.out, "width="), occurrences(run.out, fault.subcase)) << run;
}

const WrongBuiltin faults[] = {
    {.name = "stride_of_four",
     .test = "vload.vload.int",
     .function = "vload3",
     .replacement = "vload4(offset, p).xyz",
     .subcase = "width=3",
     .message = "vload3(size_t, global int *)"},
    {.name = "assumed_alignment",
     .test = "vload.vload.uchar",
     .function = "vload2",
     .replacement = "vload4(0, (p) + 2 * offset - ((size_t)(p) & 1)).lo",
     .subcase = "width=2",
     .message = "p = aligned + 1,"},
    {.name = "quieted_nan",
     .test = "vload.vload.float",
     .function = "vload2",
     .replacement =
         "select(vload3(0, p + 2 * offset).xy, NAN, isnan(vload3(0, p + 2 * offset).xy))",
     .subcase = "width=2",
     .message = "nan"},
    {.name = "fourth_element",
     .test = "vload.vstore.short",
     .function = "vstore3",
     .replacement = "vstore4((data).xyzz, 0, p + 3 * offset)",
     .subcase = "width=3",
     .message = "element +3 from lane 0"},
    {.name = "flushed_subnormals",
     .test = "vload.vload_half",
     .function = "vload_half8",
     .replacement = "select(vload_half16(0, p + 8 * offset).lo, 0.0f, "
                    "fabs(vload_half16(0, p + 8 * offset).lo) == 0x1p-24f)",
     .subcase = "width=8",
     .message = "vload_half8(size_t, global half *)"},
    {.name = "aligned_load_stride_of_three",
     .test = "vload.vloada_half",
     .function = "vloada_half3",
     .replacement = "vload_half3(offset, p)",
     .subcase = "width=3",
     .message = "vloada_half3(size_t, global half *)"},
    {.name = "last_lane_truncates",
     .test = "vload.vstore_half.float.rtp",
     .function = "vstore_half16_rtp",
     .replacement = "vstore_half8_rtp((data).lo, 2 * offset, p), "
                    "vstore_half8_rtp((data).hi, 2 * offset + 1, p), "
                    "vstore_half_rtz((data).sf, 16 * offset + 15, p)",
     .subcase = "width=16",
     .message = "lane 15"},
    {.name = "nudged_away_from_zero",
     .test = "vload.vstore_half.float.default",
     .function = "vstore_half2",
     .replacement = "vstore_half2_rte(nextafter(data, 2 * (data)), offset, p)",
     .subcase = "width=2",
     .message = "vstore_half2(float2, size_t, global half *)"},
    {.name = "rounds_twice",
     .test = "vload.vstore_half.double.rte",
     .function = "vstore_half4_rte",
     .replacement = "vstore_half4(convert_float4(data), offset, p)",
     .subcase = "width=4",
     .message = "vstore_half4_rte(double4, size_t, global half *)"},
    {.name = "aligned_store_stride_of_three",
     .test = "vload.vstorea_half.float.rtn",
     .function = "vstorea_half3_rtn",
     .replacement = "vstore_half3_rtn(data, offset, p)",
     .subcase = "width=3",
     .message = "vstorea_half3_rtn(float3, size_t, global half *)"},
};

INSTANTIATE_TEST_SUITE_P(Families, VloadFault, testing::ValuesIn(faults));

TEST_F(Vload, AnAlignedStoreOfThreeMayWriteItsPadding) {
  EXPECT_THAT(run_with("vstorea_half3_rtz", "vstorea_half4_rtz((data).xyzz, offset, p)",
                       "vload.vstorea_half.float.rtz"),
              Prints(0, "1 passed"));
}

}  // namespace
}  // namespace utest
