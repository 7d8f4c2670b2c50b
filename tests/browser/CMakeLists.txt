# Debian's python3-selenium is for the system's Python, which need not be first on PATH.
find_program(GRADUS_BROWSER_PYTHON python3 HINTS /usr/bin)
if(GRADUS_BROWSER_PYTHON)
  add_test(NAME ReportInBrowser
           COMMAND ${GRADUS_BROWSER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/report_test.py)
else()
  add_test(NAME ReportInBrowser COMMAND sh -c "echo 'skipped: no python3'; exit 77")
endif()
set_tests_properties(ReportInBrowser PROPERTIES LABELS browser SKIP_RETURN_CODE 77
                     ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
