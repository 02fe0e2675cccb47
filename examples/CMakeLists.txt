add_executable(simulate_street lidar_simulator/main.cpp)
target_link_libraries(simulate_street PRIVATE cistern_lidar_simulator)

add_executable(particles particles/main.cpp)
add_executable(scan_pipeline scan_pipeline/main.cpp scan_pipeline/pipeline.cpp)
target_link_libraries(particles PRIVATE cistern::cistern)
target_link_libraries(scan_pipeline PRIVATE cistern::cistern)

# What must exist before the sources can be linted.
add_custom_target(cistern_generated_headers)

if(CISTERN_HAS_VULKAN)
  add_subdirectory(three_apis)
endif()
