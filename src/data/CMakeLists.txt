find_package(FastFloat REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gradus_add_module(data SOURCES ${sources} LINK gradus::gradus gradus_support)
target_link_libraries(gradus_data PRIVATE FastFloat::fast_float OpenMP::OpenMP_CXX)
