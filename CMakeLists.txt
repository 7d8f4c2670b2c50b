cmake_minimum_required(VERSION 3.22)
project(gradus VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Perceptron gradient kernels, their benchmarks and a regression gate")

option(GRADUS_BUILD_TOOLS "Build gradus and gradus-bench" ${PROJECT_IS_TOP_LEVEL})
option(GRADUS_BUILD_TESTS "Build the tests" OFF)
option(GRADUS_PEERS "Time Eigen and OpenBLAS too, where they are installed" ON)
option(GRADUS_EMULATE_512 "Add 512-bit kernels that run on any CPU, for tests (xsimd 13 or later)" OFF)
option(GRADUS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/InstructionSets.cmake)

find_package(OpenMP REQUIRED)
# xsimd's package matches one major version only, so the version is checked here.
find_package(xsimd REQUIRED)
if(xsimd_VERSION VERSION_LESS 8.1)
  message(FATAL_ERROR "Gradus needs xsimd 8.1 or later, not ${xsimd_VERSION}")
endif()
if(GRADUS_BUILD_TOOLS)
  find_package(CLI11 REQUIRED)
  find_package(FastFloat REQUIRED)
  find_package(fmt REQUIRED)
  find_package(jsoncpp REQUIRED)
endif()

add_subdirectory(src)
if(GRADUS_BUILD_TOOLS)
  add_subdirectory(bench)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(GRADUS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
