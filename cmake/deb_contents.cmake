# CPack runs this on the staged files. It gives the licence its Debian name, and finds the packages
# of the libraries that are linked. CPack's own search would make the MPI plug-in's a Depends too.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

find_program(shlibdeps dpkg-shlibdeps)
if(NOT shlibdeps)
  message(FATAL_ERROR "dpkg-shlibdeps is missing. Run: sudo apt-get install dpkg-dev")
endif()

set(staged ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
file(RENAME ${staged}/share/doc/cistern/LICENSE ${staged}/share/doc/cistern/copyright)

file(GLOB_RECURSE needed ${staged}/bin/* ${staged}/libcistern.so)
file(GLOB_RECURSE plugin ${staged}/libcistern_mpi.so.*)
if(NOT needed AND NOT plugin)
  return()
endif()

# It insists on a source package's folder, and takes DEBIAN to mark the root of the staged files.
file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN)
execute_process(
  COMMAND ${shlibdeps} -O --ignore-missing-info -dDepends ${needed} -dRecommends ${plugin}
  WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY}
  OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN)
if(found MATCHES "shlibs:Depends=([^\n]+)")
  string(PREPEND CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}, ")
endif()
if(found MATCHES "shlibs:Recommends=([^\n]+)")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "${CMAKE_MATCH_1}")
  if(CPACK_DEBIAN_PACKAGE_RECOMMENDS MATCHES "libopenmpi")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", openmpi-bin")
  endif()
endif()
