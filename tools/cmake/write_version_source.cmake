# Writes the C++ file OUTPUT with VERSION and the commit of the checkout at SOURCE_DIR.
# An unchanged file keeps its time, so that nothing is linked again.
set(commit "unknown")
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(
    COMMAND git describe --always --dirty --abbrev=40 --exclude=*
    WORKING_DIRECTORY "${SOURCE_DIR}"
    OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(commit "${described}")
  endif()
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "utest/harness/version.hpp"

const char* utest::suite_version() { return "@VERSION@"; }
const char* utest::suite_commit() { return "@commit@"; }
]] @ONLY)
