# Settings that every target of this project shares.
function(gradus_configure_target target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${GRADUS_WERROR}>:-Werror>)
  # In a unity build g++ takes each file for a header, and so objects to its file-local types.
  # clang-tidy, which is given the same flags, does not know that warning.
  target_compile_options(${target} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-unknown-warning-option>")
  # `omp simd` is a permission, and clang warns where it does not use it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endfunction()

# Makes gradus_<name>_headers, which lets a target include "<folder>/...", and nothing else of src.
# So an include against the direction of the dependencies does not compile.
function(gradus_add_headers folder)
  cmake_path(GET folder FILENAME name)
  cmake_path(GET folder PARENT_PATH parent)
  set(root ${PROJECT_BINARY_DIR}/headers/${name}/src)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${root}/${folder} SYMBOLIC)
  add_library(gradus_${name}_headers INTERFACE)
  target_include_directories(gradus_${name}_headers INTERFACE ${root})
endfunction()

# gradus_add_module(folder STATIC|OBJECT [PUBLIC ...] [PRIVATE ...]): the library gradus_<name>, from
# all sources in that folder of src.
function(gradus_add_module folder type)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  add_library(gradus_${name} ${type} ${sources})
  gradus_add_headers(${folder})
  target_link_libraries(gradus_${name} PUBLIC gradus_${name}_headers ${ARGN})
  gradus_configure_target(gradus_${name})
  if(type STREQUAL OBJECT)  # It is part of the library, which may be linked into a shared one.
    set_target_properties(gradus_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()
