# utest_embed_kernels(<target> <folder>) compiles every .cl file under <folder> into <target>.
# Tests name a file by its path below that folder.
function(utest_embed_kernels target folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${folder}/*.cl")
  # The list is part of the name, so that removing a file also makes the source anew.
  string(MD5 list_digest "${folder};${kernels}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels_${list_digest}.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_kernel_source.cmake")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DOUTPUT=${source}" -P "${script}"
    DEPENDS ${kernels} "${script}"
    COMMENT "Embedding the kernels of ${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
