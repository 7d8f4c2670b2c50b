find_package(GTest REQUIRED)
include(GoogleTest)

# gradus_add_tests(folder libraries...): one program, <folder>_tests, from every .cpp file there.
function(gradus_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_include_directories(${folder}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${folder}_tests PRIVATE GRADUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             GRADUS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    target_compile_definitions(${folder}_tests PRIVATE GRADUS_SANITIZED)
  endif()
  gradus_configure_target(${folder}_tests)
  # The code under test is optimised; optimising the assertions only slows the build.
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${folder})
endfunction()

gradus_add_tests(kernels gradus_check gradus_core_headers gradus_kernels_headers gradus_platform)
gradus_add_tests(check gradus_check)
gradus_add_tests(core gradus_check OpenMP::OpenMP_CXX)
gradus_add_tests(platform gradus_platform)
gradus_add_tests(fit gradus::gradus)

if(GRADUS_BUILD_TOOLS)
  find_package(rapidcheck REQUIRED)
  target_compile_options(rapidcheck INTERFACE -Wno-deprecated-declarations) # Its own std::aligned_storage
  gradus_add_tests(support gradus_support)
  gradus_add_tests(golden gradus_check gradus_support)
  gradus_add_tests(bench gradus_support)
  add_dependencies(bench_tests gradus-bench)
  gradus_add_tests(data gradus_train rapidcheck)
  gradus_add_tests(train gradus_train rapidcheck)

  gradus_add_tests(track gradus_gate gradus_history rapidcheck)
  gradus_add_tests(report gradus_report)
  gradus_add_tests(cli gradus_support)
  find_package(benchmark REQUIRED)
  add_executable(subject programs/subject.cpp)
  target_link_libraries(subject PRIVATE benchmark::benchmark)
  gradus_configure_target(subject)
  # It stands for a user's benchmark. A sanitizer would give it threads of its own.
  target_compile_options(subject PRIVATE -fno-sanitize=all)
  target_link_options(subject PRIVATE -fno-sanitize=all)
  add_dependencies(cli_tests gradus_cli subject)
  add_subdirectory(browser)
endif()

# The curves' test calls the standard library billions of times.
set_source_files_properties(kernels/curves_test.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_test(NAME StepsIncludeOnlyEarlierSteps
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/includes ${PROJECT_SOURCE_DIR}/src/kernels)

foreach(isa avx2 avx512)
  if(TARGET gradus_kernels_${isa})
    set(objects $<TARGET_OBJECTS:gradus_kernels_${isa}>)
    if(TARGET gradus_native_${isa})
      list(APPEND objects $<TARGET_OBJECTS:gradus_native_${isa}>)
    endif()
    add_test(NAME NoSharedSymbols/${isa} COMMAND_EXPAND_LISTS
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/symbols ${isa} ${objects})
  endif()
endforeach()
