#include "tools/layer/source_faults.hpp"

namespace utest::layer {
namespace {

const RegisterFaults faults{
    {"printf_ignores_left_flag", "printf.left.unsigned",
     [](cl_icd_dispatch& table) { replace_in_source(table, "%-12x", "%12x"); }},
    {"printf_drops_point_of_alternative_form", "printf.alternative.e",
     [](cl_icd_dispatch& table) { replace_in_source(table, "%#.0e", "%.0e"); }},
    {"printf_writes_too_few_hexadecimals", "printf.rounding.a",
     [](cl_icd_dispatch& table) { replace_in_source(table, "[%a]", "[%.5a]"); }},
    {"printf_writes_lower_case_infinity", "printf.non_finite.f",
     [](cl_icd_dispatch& table) { replace_in_source(table, "[%F]", "[%f]"); }},
    {"printf_ignores_hh", "printf.length.hh",
     [](cl_icd_dispatch& table) { replace_in_source(table, "[%hhd]", "[%d]"); }},
    {"printf_repeats_last_but_one_element", "printf.vector.short",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "ARGUMENT(short8, 0)", "ARGUMENT(short8, 0).s01234566");
     }},
    {"printf_repeats_vector_argument", "printf.arguments.two_vectors.short",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "ARGUMENT(short4, 1)", "ARGUMENT(short4, 0)");
     }},
    {"printf_cuts_long_strings", "printf.string.plain",
     [](cl_icd_dispatch& table) { replace_in_source(table, "yz\")", "y\")"); }},
    {"printf_returns_count", "printf.return_value",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "seven + 2 + printf", "seven + 6 + printf");
     }},
    {"printf_loses_one_work_item", "printf.work_items",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "if (get_local_id(0) == 1) printf",
                         "if (get_local_id(0) == 1 && id != 1) printf");
     }},
    {"printf_repeats_earlier_launch", "printf.successive_launches",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "\"launch %d\", launch", "\"launch %d\", launch == 3 ? 2 : launch");
     }},
};

}  // namespace
}  // namespace utest::layer
