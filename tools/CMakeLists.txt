function(utest_add_tool name folder)
  utest_find_sources(${folder})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE utest_runner CLI11::CLI11 ${ARGN})
  target_precompile_headers(${name} REUSE_FROM utest_harness)
endfunction()

utest_add_tool(utest_apply apply utest_workloads utest_kernels)
utest_add_tool(utest_report report)

# utest_add_faults(<target> <source>...): objects for the fault layer.
function(utest_add_faults name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC "${UTEST_OPENCL_HEADERS}")
  # Each fault is a few small functions, which compile several times quicker like this.
  target_compile_options(${name} PRIVATE -O0 -g1)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS layer/*.cpp)
list(FILTER sources EXCLUDE REGEX "/layer\\.cpp$")
utest_add_faults(utest_layer ${sources})
utest_find_sources(layer/sets)
utest_add_faults(utest_fault_sets ${sources})

add_library(fault_layer MODULE layer/layer.cpp)
target_link_libraries(fault_layer PRIVATE utest_layer utest_fault_sets)
# Like the programs, it keeps its C++ runtime out of the drivers' sight.
target_link_options(fault_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
set_target_properties(fault_layer PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

utest_add_folder(utest_mutation OBJECT mutate utest_runner CLI11::CLI11)
add_executable(utest_mutate)
target_link_libraries(utest_mutate PRIVATE utest_mutation utest_layer utest_fault_sets)
add_dependencies(utest_mutate fault_layer)
