file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gradus_add_module(report SOURCES ${sources} LINK gradus_track gradus_data)
add_subdirectory(page)
