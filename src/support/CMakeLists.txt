file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gradus_add_module(support SOURCES ${sources} LINK fmt::fmt JsonCpp::JsonCpp)
