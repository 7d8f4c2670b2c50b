# `cmake --install`, find_package(gradus), and a Debian package by `cpack`.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gradus)
install(TARGETS gradus EXPORT gradus)
install(DIRECTORY include/gradus TYPE INCLUDE)
install(EXPORT gradus NAMESPACE gradus:: FILE gradus-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gradus-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/gradus-config.cmake ${PROJECT_BINARY_DIR}/gradus-config-version.cmake
        DESTINATION ${package_folder})
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Gradus maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Both are found at run time: OpenBLAS as a peer, git for comparing revisions.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0-openmp, git")
include(CPack)
