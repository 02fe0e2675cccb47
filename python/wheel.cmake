# What a wheel has beside the Python source. It all lies in the package, and finds the rest there.

set(in_package DESTINATION cistern COMPONENT python)
set_target_properties(cistern_cli PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS cistern_python LIBRARY ${in_package})
install(TARGETS cistern_cli RUNTIME ${in_package})
install(DIRECTORY ${package}/_core ${in_package})
if(CISTERN_HAS_MPI)
  install(TARGETS cistern_mpi LIBRARY ${in_package})
endif()

# Few systems have fmt, so it comes along under the name that the loader asks for.
install(
  CODE [[
    file(GET_RUNTIME_DEPENDENCIES MODULES $<TARGET_FILE:cistern_python>
         PRE_INCLUDE_REGEXES "^libfmt[.]" PRE_EXCLUDE_REGEXES . RESOLVED_DEPENDENCIES_VAR found)
    foreach(library IN LISTS found)
      cmake_path(GET library FILENAME name)
      file(REAL_PATH ${library} library)
      file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/cistern RENAME ${name})
    endforeach()
  ]]
  COMPONENT python)
