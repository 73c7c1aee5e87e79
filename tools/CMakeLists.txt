function(utest_add_tool name folder)
  utest_find_sources(${folder})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE utest_runner CLI11::CLI11 ${ARGN})
  target_precompile_headers(${name} REUSE_FROM utest_harness)
endfunction()

utest_add_tool(utest_apply apply utest_workloads utest_kernels)
utest_add_tool(utest_report report)
