cistern_add_test(
  interop
  MODULE memory
  SOURCES every_api_test.cpp fixture.cpp handle_test.cpp importer.cpp opencl_test.cpp
          opengl_test.cpp)
target_include_directories(interop_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(interop_test SYSTEM PRIVATE ${CISTERN_OPENCL_INCLUDE_DIR}
                                                       ${CISTERN_EGL_INCLUDE_DIR})

if(TARGET three_apis)
  add_dependencies(memory_tests three_apis)
  add_test(NAME Example.ThreeApisShareOneBuffer COMMAND three_apis)
  set(validation VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
                 VK_LAYER_SETTINGS_PATH=${PROJECT_SOURCE_DIR}/tests/support/vk_layer_settings.txt)
  set_tests_properties(Example.ThreeApisShareOneBuffer PROPERTIES LABELS memory TIMEOUT 600
                                                                  ENVIRONMENT "${validation}")
endif()
