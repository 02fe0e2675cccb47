# Installs the command, and the library as the package that `find_package(cistern)` finds. No path
# of the install tree is written into it, so it can be moved.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cistern)
get_target_property(CISTERN_LIBRARY_TYPE cistern TYPE)
set(cuda_release ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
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
              ${PROJECT_BINARY_DIR}/cistern-config-version.cmake cmake/need.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)

if(CISTERN_BUILD_CLI)
  if(BUILD_SHARED_LIBS)
    set_target_properties(cistern_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  endif()
  install(TARGETS cistern_cli)
endif()
