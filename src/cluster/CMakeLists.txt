target_sources(
  cistern
  PRIVATE agreement.cpp
          cluster.cpp
          cluster_state.cpp
          flow.cpp
          group.cpp
          launcher.cpp
          mailbox.cpp
          mpi_library.cpp
          request.cpp
          send_receive.cpp
          session.cpp
          share.cpp
          staging.cpp)
set_source_files_properties(mpi_library.cpp TARGET_DIRECTORY cistern
                            PROPERTIES COMPILE_DEFINITIONS CISTERN_BIN_TO_LIB="${bin_to_lib}")

if(NOT CISTERN_HAS_MPI)
  return()
endif()

file(STRINGS mpi_api.hpp api_version REGEX "kMpiApiVersion = ")
string(REGEX MATCH "[0-9]+" api_version "${api_version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mpi_api.hpp)

add_library(cistern_mpi MODULE mpi/plugin.cpp)
target_include_directories(cistern_mpi PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cistern_mpi PRIVATE MPI::MPI_CXX)
set_target_properties(cistern_mpi PROPERTIES SUFFIX .so.${api_version}
                                             INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(cistern cistern_mpi)

# A static library ends up in a program that may lie anywhere, so that is told where to look.
if(NOT BUILD_SHARED_LIBS AND CISTERN_INSTALL)
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY "$<INSTALL_PREFIX>"
             OUTPUT_VARIABLE installed)
  target_link_options(cistern INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,${installed}>")
endif()
if(NOT BUILD_SHARED_LIBS AND NOT PROJECT_IS_TOP_LEVEL)
  target_link_options(cistern INTERFACE
                      "$<BUILD_INTERFACE:LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}>")
endif()
