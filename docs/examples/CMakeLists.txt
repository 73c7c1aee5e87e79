# The examples of docs/writing-tests.md, as a runner of their own.
add_executable(utest_examples classic.cpp errors.cpp typed.cpp)
target_link_libraries(utest_examples PRIVATE utest_kernels utest_runner)
target_precompile_headers(utest_examples REUSE_FROM utest_harness)
utest_embed_kernels(utest_examples "${CMAKE_CURRENT_SOURCE_DIR}")
