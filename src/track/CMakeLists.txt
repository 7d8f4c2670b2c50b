file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gradus_add_module(track SOURCES ${sources} LINK gradus_support)
