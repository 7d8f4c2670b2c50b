file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gradus STATIC ${sources} $<TARGET_OBJECTS:gradus_platform>)
add_library(gradus::gradus ALIAS gradus)
gradus_configure_target(gradus)
set_target_properties(gradus PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(gradus PUBLIC cxx_std_20)
target_include_directories(gradus PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(gradus PRIVATE OpenMP::OpenMP_CXX)
