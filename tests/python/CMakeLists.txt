function(add_python_tests name markers)
  add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -m ${markers}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(
    Python.${name} PROPERTIES LABELS python SKIP_RETURN_CODE 77 TIMEOUT 900 COST 60 ENVIRONMENT
                              PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endfunction()

add_python_tests(Package/cpu "not cuda")
add_python_tests(Package/cuda cuda)
