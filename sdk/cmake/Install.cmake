# What is installed beside the targets. No file names the prefix, so the tree can be moved.
install(DIRECTORY abi/ sdk/include/ DESTINATION include)
install(DIRECTORY docs/ sdk/examples DESTINATION share/doc/cgen USE_SOURCE_PERMISSIONS)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/sdk/cgen-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT cgen NAMESPACE cgen:: FILE cgen-targets.cmake DESTINATION lib/cmake/cgen)
install(FILES sdk/cmake/cgen-config.cmake sdk/cmake/CgenPlugin.cmake sdk/cmake/plugin-entry.c.in
              ${PROJECT_BINARY_DIR}/sdk/cgen-config-version.cmake
        DESTINATION lib/cmake/cgen)

configure_file(sdk/cmake/cgen.pc.in sdk/cgen.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sdk/cgen.pc DESTINATION lib/pkgconfig)
