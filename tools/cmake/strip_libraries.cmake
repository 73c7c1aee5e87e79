# CPack strips only programs, and debug information is most of the libraries' size.
file(GLOB_RECURSE libraries "${CPACK_TEMPORARY_DIRECTORY}/*.a" "${CPACK_TEMPORARY_DIRECTORY}/*.o")
if(libraries AND CPACK_STRIP_FILES AND CPACK_UTEST_STRIP)
  execute_process(COMMAND "${CPACK_UTEST_STRIP}" --strip-debug ${libraries}
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
