# Settings that every target of this project shares.
function(gradus_configure_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${GRADUS_WERROR}>:-Werror>)
  # In a unity build g++ takes each file for a header, and so objects to its file-local types.
  # clang-tidy, which is given the same flags, does not know that warning.
  target_compile_options(${target} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-unknown-warning-option>")
  # `omp simd` is a permission, and clang warns where it does not use it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endfunction()

# gradus_add_module(name SOURCES ... [LINK ...]): an internal library, gradus_<name>.
function(gradus_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(gradus_${name} STATIC ${arg_SOURCES})
  target_link_libraries(gradus_${name} PUBLIC ${arg_LINK})
  gradus_configure_target(gradus_${name})
endfunction()
