add_custom_target(utest_version
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp"
          -P "${PROJECT_SOURCE_DIR}/tools/cmake/write_version_source.cmake"
  BYPRODUCTS version.cpp
  COMMENT "Reading the commit"
  VERBATIM)

utest_find_sources(harness)
add_library(utest_harness STATIC ${sources} version.cpp)
add_dependencies(utest_harness utest_version)
target_include_directories(utest_harness PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(utest_harness PUBLIC ocl-utest::opencl)
target_compile_features(utest_harness PUBLIC cxx_std_20)
# A classic test may check with assert(), and must not pass because that was compiled away.
target_compile_options(utest_harness PUBLIC -UNDEBUG)
target_link_libraries(utest_harness PUBLIC PNG::PNG Threads::Threads ${CMAKE_DL_LIBS})
# Drivers bring C++ runtimes of their own, and an older one in the process hides Intel's driver.
target_link_options(utest_harness INTERFACE -static-libstdc++ -static-libgcc)
target_precompile_headers(utest_harness PRIVATE <fmt/format.h> <fmt/ranges.h> <algorithm>
                          <filesystem> "${PROJECT_SOURCE_DIR}/include/utest/test.hpp")
set_source_files_properties(harness/door.cpp version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(harness/compare.cpp PROPERTIES COMPILE_OPTIONS "${utest_optimise}"
                            SKIP_PRECOMPILE_HEADERS ON)

add_library(utest_kernels OBJECT)
target_link_libraries(utest_kernels PUBLIC utest_harness)
utest_embed_kernels(utest_kernels "${PROJECT_SOURCE_DIR}/kernels")

# utest_add_folder(<target> STATIC|OBJECT <folder> <library>...)
function(utest_add_folder target kind folder)
  utest_find_sources(${folder})
  add_library(${target} ${kind} ${sources})
  target_link_libraries(${target} PUBLIC utest_harness ${ARGN})
  target_precompile_headers(${target} REUSE_FROM utest_harness)
endfunction()

# The page of the HTML report, with its style and script, becomes a string.
set(page "${CMAKE_CURRENT_SOURCE_DIR}/report/page/report")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}.html ${page}.css ${page}.js)
file(READ "${page}.css" report_css)
file(READ "${page}.js" report_js)
file(READ "${page}.html" report_html)
string(CONFIGURE "${report_html}" report_html @ONLY)
file(CONFIGURE OUTPUT report_page.cpp @ONLY CONTENT [[
#include <string_view>
namespace utest {
extern const std::string_view report_page = R"page(@report_html@)page";
}
]])

utest_add_folder(utest_reporting STATIC report)
target_sources(utest_reporting PRIVATE report_page.cpp)
target_link_libraries(utest_reporting PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>"
                      ocl-utest::pugixml)

utest_add_folder(utest_piglit STATIC piglit)

# Reproducers get their support from a C file, and the names of constants from the Khronos header.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS repro/support.c)
file(READ repro/support.c repro_support)
file(STRINGS "${UTEST_OPENCL_HEADERS}/CL/cl.h" constants REGEX "^(/\\* cl_|#define CL_)")
list(JOIN constants "\n" constants)
file(CONFIGURE OUTPUT repro_texts.cpp @ONLY CONTENT [[
#include <string_view>
namespace utest::repro {
extern const std::string_view support_text = R"text(@repro_support@)text";
extern const std::string_view header_constants = R"text(@constants@)text";
}
]])

utest_add_folder(utest_repro STATIC repro utest_reporting)
target_sources(utest_repro PRIVATE repro_texts.cpp)
target_link_libraries(utest_repro PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")

utest_add_folder(utest_runner STATIC runner utest_reporting utest_piglit utest_repro)
target_link_libraries(utest_runner PRIVATE "$<BUILD_INTERFACE:CLI11::CLI11>"
                      "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")

utest_add_folder(utest_workloads STATIC workloads utest_reference)

utest_add_folder(utest_builtins STATIC builtins utest_reference)

utest_add_folder(utest_suites OBJECT suites utest_workloads utest_builtins)
