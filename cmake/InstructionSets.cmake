# The instruction sets that one binary holds: for each, xsimd's name for it and its flags.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(GRADUS_ISAS sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(GRADUS_ISAS neon)
else()
  message(FATAL_ERROR "Gradus needs x86-64 or 64-bit Arm, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

set(GRADUS_ARCH_sse2 xsimd::sse2)
set(GRADUS_ARCH_avx2 xsimd::fma3<xsimd::avx2>)
set(GRADUS_FLAGS_avx2 -mavx2 -mfma)
set(GRADUS_ARCH_avx512 xsimd::avx512bw)
set(GRADUS_FLAGS_avx512 ${GRADUS_FLAGS_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
    -mprefer-vector-width=512)
set(GRADUS_ARCH_neon xsimd::neon64)
set(GRADUS_ARCH_emulated512 xsimd::emulated<512>)
set(GRADUS_FLAGS_emulated512 -DXSIMD_WITH_EMULATED=1 -O1 -Wno-psabi)

# Optimised in every build type: otherwise inline functions are emitted, and the linker may hand the
# AVX-512 copy of one to everybody. Fixed alignment keeps a loop's speed from depending on where
# unrelated code happens to push it.
set(GRADUS_KERNEL_OPTIMISATION -O3 CACHE STRING "The kernels' level in every build type; -O1 or more")
set(GRADUS_KERNEL_FLAGS ${GRADUS_KERNEL_OPTIMISATION} -fno-fast-math -ffp-contract=fast -fno-math-errno -fopenmp-simd
    -falign-functions=64 -falign-loops=32)

# Compiles sources for one instruction set. They keep their code in the namespace GRADUS_ISA.
function(gradus_add_isa_objects target isa)
  add_library(${target} OBJECT ${ARGN})
  gradus_configure_target(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Only its headers: Debian's xsimd target names a library that does not exist.
  target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE GRADUS_ISA=${isa} GRADUS_ISA_NAME="${isa}"
                             "GRADUS_XSIMD_ARCH=${GRADUS_ARCH_${isa}}")
  target_compile_options(${target} PRIVATE ${GRADUS_KERNEL_FLAGS} ${GRADUS_FLAGS_${isa}})
endfunction()
