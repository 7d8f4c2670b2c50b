# Run at every build, so that the commit is never stale. The header changes only when it does.
execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=*
                WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit OR NOT EXISTS ${SOURCE}/.git)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${HEADER} CONTENT [[#define GRADUS_COMMIT "@commit@"
#define GRADUS_COMPILER "@COMPILER@"
#define GRADUS_BUILD_TYPE "@BUILD_TYPE@"
#define GRADUS_FLAGS R"flags(@FLAGS@)flags"
#define GRADUS_LIBRARIES "@LIBRARIES@"
]] @ONLY)
