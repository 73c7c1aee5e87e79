cmake_minimum_required(VERSION 3.20)
project(ocl-utest VERSION 0.1.0 DESCRIPTION "Unit tests for OpenCL drivers" LANGUAGES C CXX)

option(UTEST_SELF_TESTS "Build the tests of the project itself" OFF)
option(UTEST_WERROR "Treat compiler warnings as errors" OFF)
set(UTEST_EXTRA_DIRS "" CACHE PATH "Folders of further tests and kernels for utest_run")
set(UTEST_EXTRA_EXCLUDE "" CACHE STRING "A regular expression for the .cpp files to leave out there")
set(UTEST_CTEST_ARGUMENTS "" CACHE STRING "Further arguments for utest_run under CTest")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" utest_is_top_level)
if(NOT CMAKE_BUILD_TYPE AND utest_is_top_level)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(utest_is_top_level)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
# Only headers, since the harness compiles {fmt}.
find_path(UTEST_FMT_HEADERS fmt/format-inl.h REQUIRED)
include(tools/cmake/Dependencies.cmake)
if(utest_missing)
  message(FATAL_ERROR "${utest_missing}")
endif()

include(tools/cmake/AddRunner.cmake)

set(utest_warnings -Wall -Wextra "$<$<BOOL:${UTEST_WERROR}>:-Werror>")
add_compile_options(${utest_warnings} "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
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
include(tools/cmake/Libraries.cmake)

# A parent project gets the libraries that its runners need, and nothing else.
if(NOT utest_is_top_level)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  return()
endif()

separate_arguments(ctest_arguments UNIX_COMMAND "${UTEST_CTEST_ARGUMENTS}")
utest_add_runner(utest_run WITH_SUITES DIRS ${UTEST_EXTRA_DIRS} EXCLUDE "${UTEST_EXTRA_EXCLUDE}"
                 CTEST_ARGUMENTS ${ctest_arguments})
add_subdirectory(tools)
add_subdirectory(docs/examples)
include(tools/cmake/Package.cmake)

add_custom_target(utest_programs)
add_dependencies(utest_programs utest_run utest_apply utest_report)

enable_testing()
if(UTEST_SELF_TESTS)
  add_subdirectory(utest/selftest)
endif()
