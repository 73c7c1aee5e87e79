// Faults in the compiler and its built-ins.
#include "tools/layer/blocks.hpp"

namespace utest::layer {
namespace {

const FaultSet faults(
    "fresh1",
    {
        {"image.read_imagef.3d_unorm_int16_scale", "the largest CL_UNORM_INT16 value reads as 1",
         overload("float4 read_imagef(read_only image3d_t image, sampler_t sampler, int4 coord)",
                  "if (get_image_channel_data_type(image) == CLK_UNORM_INT16) r.x *= 65535.0f / "
                  "65536.0f;"),
         "images"},
        {"image.write_imagei.2d_array_int8_saturation",
         "a write to CL_SIGNED_INT8 saturates at -128",
         overload("void write_imagei(write_only image2d_array_t image, int4 coord, int4 color)",
                  "if (get_image_channel_data_type(image) == CLK_SIGNED_INT8 && color.x < -128) "
                  "color.x = -127; real(image, coord, color);"),
         "images"},
        {"image.get_image_height.write_only_array", "get_image_height gives the height",
         overload("int get_image_height(write_only image2d_array_t image)",
                  "r = get_image_width(image);"),
         "images"},

        {"language.swizzle.hi_lo", ".hi.lo is the third quarter of a vector",
         rewrite(R"(\.hi\.lo)", ".lo.hi")},
        {"language.get_global_linear_id.third_offset", "the linear ID leaves out the global offset",
         prelude("get_global_linear_id", R"(
#if __OPENCL_C_VERSION__ >= 200
#define get_global_linear_id() \
  (get_global_linear_id() + get_global_offset(2) * get_global_size(1) * get_global_size(0))
#endif)")},
        {"language.macro.kernel_exec_hint", "kernel_exec gives a work-group size hint of X, 1, 1",
         rewrite(
             R"((__)?kernel_exec\(([0-9]+), *([a-z0-9]+)\))",
             R"(__kernel __attribute__((work_group_size_hint(\2, \2, 1))) __attribute__((vec_type_hint(\3))))")},
        {"language.attribute.aligned_capped",
         "aligned gives at least the alignment that is asked for",
         rewrite(R"(\(\(aligned *\((64|128|256)\)\)\))", "((aligned(32)))")},
        {"language.attribute.packed_ignored", "a packed structure has no padding",
         rewrite(R"(__attribute__ *\(\( *packed *\)\))", "")},
        {"language.get_num_sub_groups.partial", "a last, smaller sub-group is counted",
         overload("uint get_num_sub_groups()",
                  "if (r > 1 && (get_local_size(0) * get_local_size(1) * get_local_size(2)) % "
                  "get_max_sub_group_size() != 0) --r;")},
        {"language.get_num_groups.past_work_dim", "a dimension past the last has one group",
         overload("size_t get_num_groups(uint dimindx)", "if (dimindx > 2) r = 0;")},

        {"integer.mul_hi.long3_zero_low_word", "mul_hi gives the high half of the signed product",
         overload("long3 mul_hi(long3 x, long3 y)",
                  "if (x.z < 0 && y.z < 0 && (uint)x.z == 0) r.z -= 1;")},
        {"integer.upsample.long8_low_sign", "the low half is not sign-extended",
         overload("long8 upsample(int8 hi, uint8 lo)", "r.s7 |= (long)(int)lo.s7;")},
        {"integer.mul24.int2_smallest", "mul24 takes operands down to -2^23",
         overload("int2 mul24(int2 x, int2 y)",
                  "if (y.y == -0x800000) r.y = (int)(0u - (uint)r.y);")},
        {"integer.rotate.ushort16_large_count", "the count is taken modulo the width",
         overload("ushort16 rotate(ushort16 v, ushort16 i)", "if (i.sc == 16) r.sc = 0;")},
        {"integer.mad_sat.char4_early_saturation", "only the final sum saturates",
         overload("char4 mad_sat(char4 a, char4 b, char4 c)",
                  "r.w = (char)clamp(clamp(a.w * b.w, -128, 127) + c.w, -128, 127);")},

        {"relational.islessequal.double4_zeros", "zeros of both signs compare equal",
         overload("long4 islessequal(double4 x, double4 y)",
                  "if (as_long(x.z) == 0 && as_long(y.z) == LONG_MIN) r.z = 0;")},
        {"relational.any.short3_last_lane", "any looks at every component",
         overload("int any(short3 x)", "r = x.x < 0 || x.y < 0;")},
        {"relational.select.float8_unsigned_mask", "a vector select looks at the top bit alone",
         overload("float8 select(float8 a, float8 b, uint8 c)",
                  "if (c.s6 == 0x80000000u) r.s6 = a.s6;")},

        {"common.min.double3_scalar", "min with a scalar is exact in every component",
         overload("double3 min(double3 x, double y)", "if (y < x.z) r.z = (double)(float)y;")},
        {"common.mix.float16_scalar_weight", "mix blends every component by the same weight",
         overload("float16 mix(float16 x, float16 y, float a)",
                  "r.sf = y.sf + (x.sf - y.sf) * a;")},
        {"common.distance.float3_underflow", "distance does not lose its result to underflow",
         overload("float distance(float3 p0, float3 p1)", "if (r < 0x1p-75f) r = 0.0f;")},

        {"convert.float4_rtp.ulong_sticky_bit", "rounding up sees every discarded bit",
         overload("float4 convert_float4_rtp(ulong4 x)",
                  "if (x.y >> 63) x.y &= ~1UL; return real(x);")},
        {"convert.ushort8_sat_rte.float_tie", "a tie goes to the even integer",
         overload("ushort8 convert_ushort8_sat_rte(float8 x)",
                  "if (x.s3 > 32768.0f && x.s3 < 65535.0f && x.s3 - floor(x.s3) == 0.5f) r.s3 = "
                  "(ushort)(x.s3 + 0.5f);")},
        {"convert.long2_sat.double_nan", "a saturating conversion turns NaN into zero",
         overload("long2 convert_long2_sat(double2 x)",
                  "if (isnan(x.y) && as_long(x.y) < 0) r.y = LONG_MIN;")},
        {"convert.float3_rtz.double_overflow",
         "rounding toward zero takes no finite value to infinity",
         overload("float3 convert_float3_rtz(double3 x)", "if (x.z <= -0x1p128) r.z = -INFINITY;")},
        {"convert.char16_sat.uint_top_bit", "a large unsigned value saturates at the top",
         overload("char16 convert_char16_sat(uint16 x)",
                  "r.s9 = (char)clamp((int)x.s9, -128, 127);")},

        {"vload.vstore_half4_rtn.tiny_negative",
         "rounding down takes a tiny negative value away from zero",
         overload(
             "void vstore_half4_rtn(float4 data, size_t offset, global half* p)",
             "if (data.z < 0.0f && data.z > -0x1p-25f) data.z = -0.0f; real(data, offset, p);")},
        {"vload.vstorea_half2.double_rounded_twice", "a double is rounded to half once",
         overload("void vstorea_half2(double2 data, size_t offset, global half* p)",
                  "data.y = (double)(float)data.y; real(data, offset, p);")},
        {"vload.vload3.constant_short_odd_offset", "vload3 reads three elements at any offset",
         overload("short3 vload3(size_t offset, const constant short* p)",
                  "if (offset % 2 == 1) r.z = r.y;")},

        {"math.frexp.double4_subnormal", "frexp gives the exponent of a subnormal",
         overload("double4 frexp(double4 x, global int4* e)",
                  "if (x.w != 0.0 && fabs(x.w) < DBL_MIN) (*e).w = -1022;")},
        {"math.remquo.float2_seventh_bit", "remquo gives seven bits of the quotient",
         overload("float2 remquo(float2 x, float2 y, local int2* quo)", "(*quo).y %= 64;")},
        {"math.remainder.float8_zero_sign", "a zero remainder has the sign of x",
         overload("float8 remainder(float8 x, float8 y)",
                  "if (r.s2 == 0.0f && x.s2 < 0.0f) r.s2 = 0.0f;")},
        {"math.erfc.float3_binade", "erfc is within 16 ulp",
         overload("float3 erfc(float3 x)", "if (x.y >= 4.0f && x.y < 8.0f) r.y = ulps(r.y, 20);")},
        {"math.fmod.half4_large_quotient", "fmod is exact",
         overload("half4 fmod(half4 x, half4 y)",
                  "if (isfinite(r.x) && r.x != 0 && fabs((float)x.x) > 65504.0f * "
                  "fabs((float)y.x)) r.x = 0;")},
        {"math.log1p.double_binade", "log1p is within 2 ulp",
         overload("double log1p(double x)", "if (x <= -0.25 && x > -0.5) r = ulps(r, 4);")},
        {"math.tanh.half8_binade", "tanh of half is within 2 ulp",
         overload("half8 tanh(half8 x)", "if (ilogb((float)x.s4) == -3) r.s4 = ulps(r.s4, 4);")},
        {"math.fract.float16_below_one", "fract is less than 1",
         overload("float16 fract(float16 x, private float16* iptr)",
                  "if (x.sa < 0.0f && x.sa > -0x1p-25f) r.sa = 1.0f;")},
        {"math.sinpi.double2_negative_integer", "sinpi of a negative integer is -0",
         overload("double2 sinpi(double2 x)", "if (r.x == 0.0 && x.x <= -0x1p52) r.x = 0.0;")},

        {"atomic.atomic_and.local_uint_returns_new", "atomic_and returns the old value",
         overload("uint atomic_and(volatile local uint* p, uint val)", "r &= val;")},
        {"atomic.atom_add.local_long_carry", "a 64-bit addition carries into the high word",
         overload("long atom_add(volatile local long* p, long val)",
                  "long old = real(p, val); if ((uint)old + (uint)val < (uint)old) real(p, "
                  "-0x100000000L); return old;")},
        {"atomic.atomic_xchg.global_float_zero_sign", "an exchange stores the value as it is",
         overload("float atomic_xchg(volatile global float* p, float val)",
                  "return real(p, val == 0.0f ? 0.0f : val);")},
        {"atomic.atom_max.global_ulong_top_bit", "an unsigned maximum compares without sign",
         overload("ulong atom_max(volatile global ulong* p, ulong val)",
                  "return real(p, (long)val < 0 ? 0UL : val);")},

        {"collective.sub_group_scan_exclusive_min.long_identity",
         "the first work-item gets LONG_MAX",
         overload("long sub_group_scan_exclusive_min(long x)",
                  "if (get_sub_group_local_id() == 0) r = INT_MAX;")},
        {"collective.ballot_find_msb.high_bits", "bits past the largest sub-group size are ignored",
         overload("uint sub_group_ballot_find_msb(uint4 value)",
                  "if (get_max_sub_group_size() < 32 && value.x != 0) r = 31 - clz(value.x);")},
        {"collective.work_group_scan_inclusive_max.uint_third_dimension",
         "a scan runs through the whole work-group in linear order",
         overload(
             "uint work_group_scan_inclusive_max(uint x)",
             "if (get_local_id(2) > 0 && get_local_id(1) == 0 && get_local_id(0) == 0) r = x;")},
        {"collective.async_strided_copy.short2_last_element", "a strided copy moves every element",
         overload("event_t async_work_group_strided_copy(global short2* dst, const local short2* "
                  "src, size_t count, size_t stride, event_t event)",
                  "return real(dst, src, stride > 1 && count > 1 && count % 2 == 1 ? count - 1 : "
                  "count, stride, event);")},

        {"printf.alternative_form.g", "the # flag keeps the trailing zeros of %g",
         rewrite(R"(%#([0-9.]*[gG]))", R"(%\1)")},
        {"printf.vector.short_upper_hex", "%X prints capital digits for a vector of shorts",
         rewrite(R"((%[-#0-9.]*v[0-9]+h)X)", R"(\1x)")},

        {"ext.sub_group_shuffle_xor.ulong_high_word", "a shuffle moves all 64 bits",
         overload("ulong sub_group_shuffle_xor(ulong value, uint mask)",
                  "if (mask > 1) r = (r & 0xffffffffUL) | (value & ~0xffffffffUL);")},
    });

}  // namespace
}  // namespace utest::layer
