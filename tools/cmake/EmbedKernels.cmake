# utest_find_files(<variable> <folder> <extension>...) lists the files under <folder>, less those
# of any build tree inside it.
function(utest_find_files result folder)
  list(TRANSFORM ARGN PREPEND "${folder}/*." OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files ${patterns})
  file(GLOB_RECURSE build_trees "${folder}/CMakeCache.txt")
  list(TRANSFORM build_trees REPLACE "/CMakeCache.txt$" "")
  cmake_path(IS_PREFIX folder "${CMAKE_BINARY_DIR}" holds_this_build)
  if(holds_this_build)
    list(APPEND build_trees "${CMAKE_BINARY_DIR}")
  endif()
  # Watching for new files there would make every build configure again.
  if(NOT build_trees)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  endif()
  foreach(tree IN LISTS build_trees)
    file(GLOB_RECURSE generated "${tree}/*")
    list(REMOVE_ITEM files ${generated})
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# utest_embed_kernels(<target> <folder> [EXTRA]) compiles the kernels under <folder> into <target>,
# with their headers, pictures and binaries. Tests name a file by its path below that folder.
# The files of an EXTRA folder are kept apart from the suite's own.
function(utest_embed_kernels target folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  set(origin "")
  if("EXTRA" IN_LIST ARGN)
    set(origin "${folder}")
  endif()
  utest_find_files(kernels "${folder}" cl clh h inc bmp bin spir spv)
  if(NOT kernels)
    return()
  endif()
  # The list is part of the name, so that removing a file also makes the source anew.
  string(MD5 list_digest "${folder};${kernels}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels_${list_digest}.cpp")
  file(CONFIGURE OUTPUT "${source}.list" CONTENT "@kernels@" @ONLY)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_kernel_source.cmake")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DORIGIN=${origin}" "-DLIST=${source}.list"
            "-DOUTPUT=${source}" -P "${script}"
    DEPENDS ${kernels} "${script}"
    COMMENT "Embedding the kernels of ${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
