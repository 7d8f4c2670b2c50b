# Every numbered file is a step of the ladder, and is compiled once for each instruction set.
file(GLOB steps CONFIGURE_DEPENDS [0-9][0-9]_*.cpp)
list(TRANSFORM steps REPLACE "^.*/[0-9][0-9]_([^/]*)\\.cpp$" "GRADUS_STEP(\\1)\n" OUTPUT_VARIABLE lines)
string(CONCAT lines ${lines})
file(CONFIGURE OUTPUT steps.inc CONTENT "${lines}")

set_source_files_properties(01_naive.cpp 02_scalar.cpp PROPERTIES
                            COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")

function(gradus_add_backend isa arch)
  set(target gradus_kernels_${isa})
  add_library(${target} OBJECT ${steps} backend.cpp)
  gradus_configure_target(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${target} PRIVATE xsimd)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${target} PRIVATE GRADUS_ISA=${isa} GRADUS_ISA_NAME="${isa}"
                             "GRADUS_XSIMD_ARCH=${arch}")
  # Optimised in every build type: otherwise inline functions are emitted, and the linker may give
  # the AVX-512 copy of one to everybody. Fixed alignment keeps a loop's speed from depending on
  # where unrelated code happens to push it.
  target_compile_options(${target} PRIVATE -O3 -fno-fast-math -ffp-contract=fast -fno-math-errno
                         -fopenmp-simd -falign-functions=64 -falign-loops=32 ${ARGN})
  target_sources(gradus PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(GRADUS_AVX2_FLAGS -mavx2 -mfma)
  set(GRADUS_AVX512_FLAGS ${GRADUS_AVX2_FLAGS} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
      -mprefer-vector-width=512)
  gradus_add_backend(sse2 xsimd::sse2)
  gradus_add_backend(avx2 xsimd::fma3<xsimd::avx2> ${GRADUS_AVX2_FLAGS})
  gradus_add_backend(avx512 xsimd::avx512bw ${GRADUS_AVX512_FLAGS})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  gradus_add_backend(neon xsimd::neon64)
else()
  message(FATAL_ERROR "Gradus needs x86-64 or 64-bit Arm, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

if(GRADUS_EMULATE_512)
  gradus_add_backend(emulated512 xsimd::emulated<512> -DXSIMD_WITH_EMULATED=1)
  target_compile_definitions(gradus PRIVATE GRADUS_EMULATE_512)
endif()
