find_package(GTest REQUIRED)
include(GoogleTest)

# These are all waiting and no computing, so they compile best without optimisation.
add_compile_options(-O0 -Wno-missing-field-initializers)

function(utest_add_test_library name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE "${UTEST_OPENCL_HEADERS}")
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=120 CL_USE_DEPRECATED_OPENCL_1_1_APIS)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

foreach(version 1 2)
  utest_add_test_library(mock_driver_${version} mock/driver.cpp mock/faults.cpp)
  target_compile_definitions(mock_driver_${version} PRIVATE MOCK_VERSION="${version}")
  target_link_options(mock_driver_${version} PRIVATE LINKER:--build-id)
endforeach()
utest_add_test_library(fault_shim shim/shim.cpp)

# The layer of this build also has the faults that are written for one test each.
utest_find_sources("${PROJECT_SOURCE_DIR}/tools/layer/faults")
utest_add_faults(utest_faults ${sources})
target_link_libraries(fault_layer PRIVATE utest_faults)
# And it has the faults that try utest_mutate itself, as does a second build of that.
utest_add_faults(utest_trial_faults trial/faults.cpp)
target_link_libraries(fault_layer PRIVATE utest_trial_faults)
add_executable(utest_mutate_trial)
target_link_libraries(utest_mutate_trial PRIVATE utest_mutation utest_trial_faults utest_layer)

utest_find_sources(fixture)
add_executable(utest_fixture ${sources})
target_link_libraries(utest_fixture PRIVATE utest_kernels utest_runner)

utest_add_runner(utest_samples WITH_SUITES NO_CTEST DIRS samples/vendor samples/other_vendor)

# The settings of the builds that the self-tests make.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/same_tools.cmake" @ONLY CONTENT [[
set(CMAKE_CXX_COMPILER "@CMAKE_CXX_COMPILER@" CACHE FILEPATH "")
set(CMAKE_CXX_FLAGS "@CMAKE_CXX_FLAGS@" CACHE STRING "")
set(CMAKE_CXX_COMPILER_LAUNCHER "@CMAKE_CURRENT_SOURCE_DIR@/reuse-objects;@PROJECT_BINARY_DIR@"
    CACHE STRING "")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON CACHE BOOL "")
set(CMAKE_GENERATOR "@CMAKE_GENERATOR@" CACHE INTERNAL "")
]])

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(utest_selftest ${sources})
target_link_libraries(utest_selftest PRIVATE utest_reporting utest_reference utest_faults utest_layer
                      GTest::gmock GTest::gtest_main)
target_compile_definitions(utest_selftest PRIVATE UTEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
                           UTEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           UTEST_OPENCL_HEADERS="${UTEST_OPENCL_HEADERS}")
target_precompile_headers(utest_selftest PRIVATE <gmock/gmock.h> <filesystem> <random>)
add_dependencies(utest_selftest utest_programs utest_fixture mock_driver_1 mock_driver_2 fault_shim)
add_dependencies(utest_selftest utest_samples utest_mutate utest_mutate_trial)
gtest_discover_tests(utest_selftest DISCOVERY_MODE PRE_TEST PROPERTIES LABELS self TIMEOUT 600)
