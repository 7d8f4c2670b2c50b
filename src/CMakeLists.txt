# Each folder can include only the folders that it is linked with here.

add_library(gradus_public_headers INTERFACE)
target_include_directories(gradus_public_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)

# The library. Its parts are objects, so that users link one archive.
gradus_add_module(platform OBJECT PUBLIC OpenMP::OpenMP_CXX)
gradus_add_headers(kernels)
gradus_add_module(core OBJECT PUBLIC gradus_public_headers gradus_kernels_headers gradus_platform)
gradus_add_module(fit OBJECT PRIVATE gradus_core_headers gradus_public_headers gradus_platform)

add_library(gradus STATIC $<TARGET_OBJECTS:gradus_platform> $<TARGET_OBJECTS:gradus_core>
            $<TARGET_OBJECTS:gradus_fit>)
add_library(gradus::gradus ALIAS gradus)
target_compile_features(gradus PUBLIC cxx_std_23)
target_include_directories(gradus PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(gradus PRIVATE OpenMP::OpenMP_CXX)
add_subdirectory(kernels)

if(GRADUS_BUILD_TOOLS OR GRADUS_BUILD_TESTS)
  gradus_add_module(check STATIC PUBLIC gradus::gradus PRIVATE gradus_platform)
endif()
if(NOT GRADUS_BUILD_TOOLS)
  return()
endif()

gradus_add_module(support STATIC PUBLIC JsonCpp::JsonCpp)

gradus_add_module(data STATIC PUBLIC gradus_support gradus_platform PRIVATE FastFloat::fast_float)
gradus_add_module(train STATIC PUBLIC gradus_data gradus::gradus)

gradus_add_module(track/stats STATIC)
gradus_add_module(track/results STATIC PUBLIC gradus_stats gradus_support)
gradus_add_module(track/harness STATIC PUBLIC gradus_results)
gradus_add_module(track/vcs STATIC PUBLIC gradus_results)
gradus_add_module(track/gate STATIC PUBLIC gradus_harness gradus_vcs PRIVATE gradus_platform)
gradus_add_module(track/history STATIC PUBLIC gradus_harness gradus_vcs)
gradus_add_module(report STATIC PUBLIC gradus_gate gradus_history)
add_subdirectory(report/page)

add_subdirectory(cli)
