cmake_minimum_required(VERSION 4.4)
project(gradus VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Perceptron gradient kernels, their benchmarks and a regression gate")

# Packaged cross compilers, which `./run matrix` uses, lag a release behind.
if((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "Gradus needs GCC 16 or clang 22, not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(GRADUS_BUILD_TOOLS "Build gradus and gradus-bench" ${PROJECT_IS_TOP_LEVEL})
option(GRADUS_BUILD_TESTS "Build the tests" OFF)
option(GRADUS_PEERS "Time Eigen and OpenBLAS too, where they are installed" ON)
option(GRADUS_EMULATE_512 "Add 512-bit kernels that run on any CPU, for tests (xsimd 13 or later)" OFF)
option(GRADUS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and scanning rules a unity build out.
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
  block()
    set(CMAKE_POLICY_VERSION_MINIMUM 3.10)  # Debian 12's JsonCpp asks for older policies.
    find_package(jsoncpp REQUIRED)
  endblock()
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
