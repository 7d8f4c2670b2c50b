# Every numbered file is a step of the ladder, and is compiled once for each instruction set.
file(GLOB steps CONFIGURE_DEPENDS [0-9][0-9]_*.cpp)
list(TRANSFORM steps REPLACE "^.*/[0-9][0-9]_([^/]*)\\.cpp$" "GRADUS_STEP(\\1)\n" OUTPUT_VARIABLE lines)
string(CONCAT lines ${lines})
file(CONFIGURE OUTPUT steps.inc CONTENT "${lines}")

set_source_files_properties(01_naive.cpp 02_scalar.cpp PROPERTIES
                            COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")

set(isas ${GRADUS_ISAS})
if(GRADUS_EMULATE_512)
  list(APPEND isas emulated512)
  target_compile_definitions(gradus_core PRIVATE GRADUS_EMULATE_512)
endif()
foreach(isa IN LISTS isas)
  gradus_add_isa_objects(gradus_kernels_${isa} ${isa} ${steps} backend.cpp)
  target_include_directories(gradus_kernels_${isa} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(gradus_kernels_${isa} PRIVATE gradus_kernels_headers)
  # g++ then interleaves the four tiles' activations, which a core's own window is too small to do.
  target_compile_options(gradus_kernels_${isa} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  target_sources(gradus PRIVATE $<TARGET_OBJECTS:gradus_kernels_${isa}>)
endforeach()
