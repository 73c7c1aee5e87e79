# What `cmake --install` installs, and the archives that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}/ocl-utest")
set(library_dir "${CMAKE_INSTALL_LIBDIR}/ocl-utest")
set(baselines_dir "${CMAKE_INSTALL_DATADIR}/ocl-utest/baselines")
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ocl-utest")

install(TARGETS utest_run utest_apply utest_report utest_mutate)
install(TARGETS fault_layer LIBRARY DESTINATION "${library_dir}")
file(RELATIVE_PATH layer_folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/ocl-utest")
target_compile_definitions(utest_mutation PRIVATE UTEST_LAYER_FOLDER="${layer_folder}")
install(DIRECTORY baselines/ DESTINATION "${baselines_dir}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)

# The CMake package

install(DIRECTORY include/ DESTINATION "${include_dir}")
install(TARGETS ${utest_libraries} EXPORT ocl-utest-targets
        ARCHIVE DESTINATION "${library_dir}"
        OBJECTS DESTINATION "${library_dir}"
        INCLUDES DESTINATION "${include_dir}")
install(EXPORT ocl-utest-targets NAMESPACE ocl-utest:: DESTINATION "${cmake_dir}")

set(config "${PROJECT_BINARY_DIR}/package/ocl-utest-config")
configure_package_config_file(tools/cmake/ocl-utest-config.cmake.in "${config}.cmake"
                              INSTALL_DESTINATION "${cmake_dir}"
                              PATH_VARS include_dir baselines_dir)
write_basic_package_version_file("${config}-version.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${config}.cmake" "${config}-version.cmake"
              tools/cmake/AddRunner.cmake
              tools/cmake/Dependencies.cmake
              tools/cmake/EmbedKernels.cmake
              tools/cmake/GroupTests.cmake
              tools/cmake/discover_groups.cmake
              tools/cmake/write_kernel_source.cmake
        DESTINATION "${cmake_dir}")

# The archives

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The ocl-utest project" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_VENDOR "The ocl-utest project")
set(CPACK_PACKAGE_DESCRIPTION
    "Tells whether an OpenCL driver obeys the specification, and where it does not.")
set(CPACK_PACKAGE_FILE_NAME "ocl-utest-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/strip_libraries.cmake")
set(CPACK_UTEST_STRIP "${CMAKE_STRIP}")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The programs open the ICD loader at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
# A driver to test, and what it takes to build a runner of one's own.
set(suggested opencl-icd cmake g++ libpng-dev ${utest_debian_packages})
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
