# Has `cpack` make a Debian package of the library and the command.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Cistern project")
set(CPACK_PACKAGE_DESCRIPTION
    "One allocator for host, CUDA and Vulkan memory, channels between processes,
graphs of kernels, and voxel grids, maps and alignment for LiDAR scans.
It holds the command, the library, its headers and its CMake package.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
# Only the install rules that name no component.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} cistern Unspecified /)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_contents.cmake)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# Kernels for the CPU are compiled at run time, and GCC brings OpenMP.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:11)")
if(NOT BUILD_SHARED_LIBS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libfmt-dev, zlib1g-dev")
endif()
set(suggested "")
if(CISTERN_HAS_CUDA) # From NVIDIA's repository, which a machine may not know.
  list(APPEND suggested cuda-toolkit-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR})
endif()
if(CISTERN_HAS_VULKAN)
  list(APPEND suggested libvulkan1)
endif()
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
