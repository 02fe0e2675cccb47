# A sanitized library would need the same flags in the project that links it.
if(NOT CISTERN_SANITIZE)
  add_test(
    NAME Package.BuildsAndRunsTheReadmesProject
    COMMAND
      ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work -DGENERATOR=${CMAKE_GENERATOR}
      -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme_project.cmake)
  set_tests_properties(Package.BuildsAndRunsTheReadmesProject PROPERTIES LABELS package)
endif()
