# The dependencies of the installed libraries. The build and the installed CMake package both read
# this file, and the Debian package suggests what it names.

# utest_dependency(<name> [LIBRARY <library>] [HEADER <header>] DEBIAN <package>)
# Defines the target ocl-utest::<name>.
function(utest_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBRARY;HEADER;DEBIAN" "")
  string(TOUPPER "UTEST_${name}" prefix)
  if(arg_LIBRARY)
    find_library(${prefix}_LIBRARY ${arg_LIBRARY})
  endif()
  if(arg_HEADER)
    find_path(${prefix}_HEADERS ${arg_HEADER})
  endif()
  set(utest_debian_packages ${utest_debian_packages} ${arg_DEBIAN} PARENT_SCOPE)
  if((arg_LIBRARY AND NOT ${prefix}_LIBRARY) OR (arg_HEADER AND NOT ${prefix}_HEADERS))
    string(APPEND utest_missing "ocl-utest needs ${name} (on Debian, ${arg_DEBIAN}).\n")
    set(utest_missing "${utest_missing}" PARENT_SCOPE)
  elseif(NOT TARGET ocl-utest::${name})
    add_library(ocl-utest::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(ocl-utest::${name} INTERFACE ${${prefix}_LIBRARY})
    target_include_directories(ocl-utest::${name} INTERFACE ${${prefix}_HEADERS})
  endif()
endfunction()

set(utest_missing "")
set(utest_debian_packages "")

# Only its headers: the OpenCL library is opened at run time.
utest_dependency(opencl HEADER CL/opencl.hpp DEBIAN opencl-clhpp-headers)
utest_dependency(pugixml LIBRARY libpugixml.a DEBIAN libpugixml-dev)
utest_dependency(mpfr LIBRARY mpfr HEADER mpfr.h DEBIAN libmpfr-dev)
utest_dependency(sleef LIBRARY sleef HEADER sleef.h DEBIAN libsleef-dev)
