utest_find_sources("${CMAKE_CURRENT_SOURCE_DIR}")
add_library(utest_reference STATIC ${sources})
# A fused multiply-add would make the right answers depend on the host.
target_compile_options(utest_reference PRIVATE -ffp-contract=off "${utest_optimise}")
