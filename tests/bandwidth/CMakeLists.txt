set(on_linux parts_test.cpp ranks_test.cpp)
if(CISTERN_HAS_CUDA)
  list(APPEND on_linux driver_calls_test.cpp fake_driver.cpp)
endif()
cistern_add_test(
  bandwidth MODULE bandwidth
  SOURCES copies_test.cpp latch_test.cpp
  LINUX ${on_linux}
  LIBRARIES $<TARGET_NAME_IF_EXISTS:cistern_test_job> nlohmann_json::nlohmann_json)
target_include_directories(bandwidth_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(bandwidth_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

if(CISTERN_BUILD_CLI AND NOT CMAKE_CROSSCOMPILING)
  add_library(faulty_memcpy MODULE faulty_memcpy.cpp)
  target_compile_options(faulty_memcpy PRIVATE -fno-builtin -fno-sanitize=all)
  target_sources(bandwidth_test PRIVATE command_ranks_test.cpp)
  add_dependencies(bandwidth_test cistern_cli faulty_memcpy)
endif()
