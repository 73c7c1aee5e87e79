# Sets `utest_libraries` to the libraries under reference/ and utest/, so that a new one is part of
# the package with no list edited. Outside the project, utest_<name> is ocl-utest::<name>.
function(utest_collect_libraries folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC|OBJECT|INTERFACE)_LIBRARY$")
      string(REGEX REPLACE "^utest_" "" name ${target})
      set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
      add_library(ocl-utest::${name} ALIAS ${target})
      list(APPEND utest_libraries ${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    utest_collect_libraries("${subfolder}")
  endforeach()
  set(utest_libraries ${utest_libraries} PARENT_SCOPE)
endfunction()

set(utest_libraries "")
utest_collect_libraries("${PROJECT_SOURCE_DIR}/reference")
utest_collect_libraries("${PROJECT_SOURCE_DIR}/utest")

# For utest_add_runner. The installed package sets them to its own copies.
set_property(GLOBAL PROPERTY UTEST_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
set_property(GLOBAL PROPERTY UTEST_BASELINES "${PROJECT_SOURCE_DIR}/baselines")
