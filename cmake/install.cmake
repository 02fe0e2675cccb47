# Installs the library as the package that `find_package(cistern)` finds.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cistern)
get_target_property(CISTERN_LIBRARY_TYPE cistern TYPE)
configure_package_config_file(cmake/cistern-config.cmake.in cistern-config.cmake
                              INSTALL_DESTINATION ${package_folder})
# Releases keep source compatibility.
write_basic_package_version_file(cistern-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS cistern EXPORT cistern-targets)
if(CISTERN_HAS_MPI)
  install(TARGETS cistern_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(EXPORT cistern-targets NAMESPACE cistern:: DESTINATION ${package_folder})
install(DIRECTORY include/cistern TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/cistern-config.cmake
              ${PROJECT_BINARY_DIR}/cistern-config-version.cmake cmake/FindLZF.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
