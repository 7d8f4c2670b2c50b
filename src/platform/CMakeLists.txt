# Objects, because both the library and the gate need them, and the gate must not need the library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gradus_platform OBJECT ${sources})
gradus_configure_target(gradus_platform)
set_target_properties(gradus_platform PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(gradus_platform PUBLIC OpenMP::OpenMP_CXX)
