file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gradus_cli ${sources})
set_target_properties(gradus_cli PROPERTIES OUTPUT_NAME gradus)
target_link_libraries(gradus_cli PRIVATE CLI11::CLI11 gradus_report)
target_compile_definitions(gradus_cli PRIVATE GRADUS_VERSION="${PROJECT_VERSION}")
gradus_configure_target(gradus_cli)
# Nothing here is hot, and the option parser is slow to optimise.
target_compile_options(gradus_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
install(TARGETS gradus_cli)
