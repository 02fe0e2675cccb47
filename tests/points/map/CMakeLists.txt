if(CISTERN_HAS_CUDA)
  set(kernel own_kernel.cu)
else()
  set(kernel no_own_kernel.cpp)
endif()
if(NOT TARGET cistern_lidar_simulator)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/lidar_simulator lidar_simulator)
endif()
cistern_add_test(
  map
  MODULE points
  SOURCES align_real_test.cpp
          align_test.cpp
          align_verdict_test.cpp
          cgrid_test.cpp
          lookup_test.cpp
          map_builder_test.cpp
          pose_test.cpp
          ${kernel}
  LINUX cluster_map_test.cpp
  LIBRARIES cistern_lidar_simulator cistern_test_files $<TARGET_NAME_IF_EXISTS:cistern_test_job>)
target_include_directories(map_test SYSTEM PRIVATE ${CISTERN_XXHASH})
