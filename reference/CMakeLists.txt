utest_find_sources("${CMAKE_CURRENT_SOURCE_DIR}")
add_library(utest_reference STATIC ${sources})
target_link_libraries(utest_reference PUBLIC ocl-utest::mpfr ocl-utest::sleef)
# A fused multiply-add would make the right answers depend on the host. Nothing reads errno or the
# exception flags, and without them loops with square roots and comparisons vectorise.
target_compile_options(utest_reference PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
                       "${utest_optimise}" "$<$<CONFIG:RelWithDebInfo>:-g1>")
# The fuzzer walks trees, which gains nothing from the slower build.
file(GLOB fuzz_sources fuzz/*.cpp)
set_source_files_properties(${fuzz_sources} PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-Og>")
