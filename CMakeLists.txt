cmake_minimum_required(VERSION 3.20)
project(ocl-utest VERSION 0.1.0 DESCRIPTION "Unit tests for OpenCL drivers" LANGUAGES C CXX)

option(UTEST_SELF_TESTS "Build the tests of the project itself" OFF)
option(UTEST_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_library(UTEST_PUGIXML libpugixml.a REQUIRED)
# Only headers: the OpenCL library is opened at run time, and the harness compiles {fmt}.
find_path(UTEST_OPENCL_HEADERS CL/opencl.hpp REQUIRED)
find_path(UTEST_FMT_HEADERS fmt/format-inl.h REQUIRED)

include(tools/cmake/EmbedKernels.cmake)

add_compile_options(-Wall -Wextra "$<$<BOOL:${UTEST_WERROR}>:-Werror>"
                    "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
include_directories("${PROJECT_SOURCE_DIR}")
include_directories(SYSTEM "${UTEST_FMT_HEADERS}")

# Most of the code waits for drivers, so it is built for a quick build and a readable debugger.
# The code that computes asks for `utest_optimise` itself.
add_compile_options("$<$<CONFIG:RelWithDebInfo>:-Og>")
set(utest_optimise "$<$<NOT:$<CONFIG:Debug>>:-O3>")

# Sets `sources` to the C++ files under a folder, so that a new file needs no list edited.
macro(utest_find_sources folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
endmacro()

add_subdirectory(reference)
add_subdirectory(utest)
add_subdirectory(tools)
add_subdirectory(docs/examples)

add_custom_target(utest_programs)
add_dependencies(utest_programs utest_run utest_apply utest_report)

enable_testing()
if(UTEST_SELF_TESTS)
  add_subdirectory(utest/selftest)
endif()
