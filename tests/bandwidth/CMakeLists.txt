find_package(nlohmann_json REQUIRED)

set(sources copies_test.cpp latch_test.cpp parts_test.cpp ranks_test.cpp)
if(CISTERN_HAS_CUDA)
  list(APPEND sources driver_calls_test.cpp fake_driver.cpp)
endif()
if(CISTERN_BUILD_CLI)
  list(APPEND sources command_ranks_test.cpp)
endif()
cistern_add_test(bandwidth MODULE bandwidth SOURCES ${sources}
                 LIBRARIES cistern_test_job nlohmann_json::nlohmann_json)
target_include_directories(bandwidth_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(bandwidth_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

add_library(faulty_memcpy MODULE faulty_memcpy.cpp)
target_compile_options(faulty_memcpy PRIVATE -fno-builtin -fno-sanitize=all)
if(CISTERN_BUILD_CLI)
  add_dependencies(bandwidth_test cistern_cli faulty_memcpy)
endif()
