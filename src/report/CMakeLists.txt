file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gradus_add_module(report SOURCES ${sources} LINK gradus_gate gradus_history gradus_data)
add_subdirectory(page)
