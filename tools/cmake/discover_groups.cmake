# CTest reads this at its start. It adds the test `name`.<group> for each group that the program
# `runner` lists, to be run with `arguments`.
execute_process(COMMAND "${runner}" --list RESULT_VARIABLE status OUTPUT_VARIABLE tests ERROR_QUIET)
if(NOT status EQUAL 0)
  # This one fails and shows why, where a run without any test would look like a success.
  add_test(${name}.list "${runner}" --list)
  return()
endif()

string(STRIP "${tests}" tests)
string(REGEX REPLACE "\\.[^\n]*" "" groups "${tests}")
string(REPLACE "\n" ";" groups "${groups}")
list(REMOVE_DUPLICATES groups)
foreach(group IN LISTS groups)
  # A glob, because a group's name alone would also select tests that have it as a later part.
  add_test(${name}.${group} "${runner}" "${group}.*" ${arguments})
  # A run fills the machine by itself, and some tests need it to themselves.
  set_tests_properties(${name}.${group} PROPERTIES LABELS ${group} SKIP_RETURN_CODE 77 RUN_SERIAL ON)
endforeach()
