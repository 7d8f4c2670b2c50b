# Settings that every target of this project shares.
function(gradus_configure_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${GRADUS_WERROR}>:-Werror>)
endfunction()

# gradus_add_module(name SOURCES ... [LINK ...]): an internal library, gradus_<name>.
function(gradus_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(gradus_${name} STATIC ${arg_SOURCES})
  target_link_libraries(gradus_${name} PUBLIC ${arg_LINK})
  gradus_configure_target(gradus_${name})
endfunction()
