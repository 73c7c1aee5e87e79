# A project with a runner of its own. It fetches ocl-utest if it is given a URL.
cmake_minimum_required(VERSION 3.20)
project(outside LANGUAGES CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(ocl-utest GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(ocl-utest)
else()
  find_package(ocl-utest 0.1 REQUIRED)
endif()

enable_testing()
utest_add_runner(utest_run SOURCES tests/adds_one.cpp KERNEL_DIRS kernels)
utest_add_runner(with_suites WITH_SUITES NO_CTEST)

add_library(bystander OBJECT bystander.cpp)
