# Joins the page's files and the system's Chart.js into one string.
find_file(GRADUS_CHART_JS NAMES chart.min.js
          PATHS /usr/share /usr/local/share ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES javascript/chart.js share/javascript/chart.js
          DOC "Chart.js 3.9, as one file for browsers" NO_CMAKE_FIND_ROOT_PATH)
string(CONCAT advice
  "On Debian 12 or Ubuntu 24.04, install libjs-chart.js. Elsewhere, run `npm install chart.js@3.9` "
  "and configure with -DGRADUS_CHART_JS=$PWD/node_modules/chart.js/dist/chart.min.js. "
  "-DGRADUS_BUILD_TOOLS=OFF builds the library alone.")
if(NOT EXISTS "${GRADUS_CHART_JS}")
  message(FATAL_ERROR "Chart.js, which `gradus report` embeds, was not found. ${advice}")
endif()
file(READ ${GRADUS_CHART_JS} chart_js)
if(NOT chart_js MATCHES "Chart\\.js v3\\.")
  message(FATAL_ERROR "${GRADUS_CHART_JS} is not Chart.js 3. ${advice}")
endif()

set(scripts elements.js charts.js axes.js history.js comparison.js bench.js times.js main.js)
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND page_js "${text}\n")
endforeach()
file(READ page.css page_css)
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             page.html page.css ${scripts} ${GRADUS_CHART_JS})

configure_file(page_template.cpp.in page_template.cpp @ONLY)
add_library(gradus_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
target_link_libraries(gradus_page PRIVATE gradus_report_headers)
gradus_configure_target(gradus_page)
target_compile_options(gradus_page PRIVATE -Wno-overlength-strings)
target_link_libraries(gradus_report PRIVATE gradus_page)
