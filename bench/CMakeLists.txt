find_package(benchmark 1.7 REQUIRED)
set(libraries "xsimd ${xsimd_VERSION}, Google Benchmark ${benchmark_VERSION}")
if(GRADUS_PEERS)
  find_package(Eigen3 QUIET NO_MODULE)
  # Its OpenMP build shares the kernels' threads; the other's would spin beside them.
  find_file(GRADUS_OPENBLAS libopenblas.so.0 PATHS ${CMAKE_PREFIX_PATH} /usr NO_DEFAULT_PATH
            PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp
                          lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib)
endif()
if(NOT Eigen3_FOUND OR NOT GRADUS_OPENBLAS)
  message(STATUS "gradus-bench lacks some peers: they need Eigen and OpenBLAS")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gradus-bench ${sources})
gradus_configure_target(gradus-bench)
target_include_directories(gradus-bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gradus-bench PRIVATE gradus_check gradus_train gradus_stats benchmark::benchmark CLI11::CLI11
                      ${CMAKE_DL_LIBS})
target_compile_definitions(gradus-bench PRIVATE GRADUS_VERSION="${PROJECT_VERSION}"
  GRADUS_OPENBLAS="$<$<BOOL:${GRADUS_OPENBLAS}>:${GRADUS_OPENBLAS}>"
  GRADUS_SECONDS_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
# Nothing in these is hot, and they are slow to optimise.
set_source_files_properties(options.cpp shapes.cpp checking.cpp text_view.cpp json_view.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(context.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
install(TARGETS gradus-bench)

foreach(isa IN LISTS GRADUS_ISAS)
  set(target gradus_native_${isa})
  gradus_add_isa_objects(${target} ${isa} native/ceilings.cpp native/fused_loop.cpp)
  target_include_directories(${target} PRIVATE .)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  if(Eigen3_FOUND)
    target_sources(${target} PRIVATE native/eigen.cpp)
    target_link_libraries(${target} PRIVATE Eigen3::Eigen)
    target_compile_definitions(${target} PRIVATE GRADUS_HAVE_EIGEN EIGEN_NO_DEBUG Eigen=Eigen_${isa})
  endif()
  target_link_libraries(gradus-bench PRIVATE ${target})
  string(APPEND isa_lines "GRADUS_ISA(${isa})\n")
endforeach()
set_source_files_properties(native/fused_loop.cpp PROPERTIES COMPILE_OPTIONS "-ffast-math;-funroll-loops")
set_source_files_properties(native/eigen.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
file(CONFIGURE OUTPUT isas.inc CONTENT "${isa_lines}")

if(Eigen3_FOUND)
  string(APPEND libraries ", Eigen ${Eigen3_VERSION}")
endif()
list(JOIN GRADUS_KERNEL_FLAGS " " flags)
string(STRIP "${CMAKE_CXX_FLAGS} ${flags}" flags)
add_custom_target(gradus_build_info BYPRODUCTS build_info.hpp VERBATIM COMMENT "Reading the commit"
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=build_info.hpp -DBUILD_TYPE=$<CONFIG>
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" "-DFLAGS=${flags}"
          "-DLIBRARIES=${libraries}" -P ${CMAKE_CURRENT_SOURCE_DIR}/build_info.cmake)
add_dependencies(gradus-bench gradus_build_info)
