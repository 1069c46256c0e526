# Runs at every build, and touches its output only when the commit has changed.
set(commit "unknown")
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=10 --exclude=*
    WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "core/build.hpp"
const char* const entrosim::build::version = "@VERSION@";
const char* const entrosim::build::commit = "@commit@";
]])
