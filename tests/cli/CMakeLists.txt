cistern_add_test(
  cli
  MODULE cli
  SOURCES align_test.cpp bandwidth_files_test.cpp bandwidth_health_test.cpp bandwidth_plan_test.cpp
          bandwidth_test.cpp channels_test.cpp command.cpp demo_test.cpp doctor_test.cpp failure_test.cpp
          okl_test.cpp publish_test.cpp usage_test.cpp voxelize_channel_test.cpp voxelize_map_test.cpp
          voxelize_test.cpp
  LIBRARIES cistern_cli_parts cistern_lidar_simulator cistern_test_files)
target_compile_definitions(cli_test PRIVATE CISTERN_HAS_MPI=$<BOOL:${CISTERN_HAS_MPI}>)
add_library(faulty_loader MODULE faulty_loader.cpp)
add_dependencies(cli_test cistern_cli faulty_loader)
set_source_files_properties(
  doctor_test.cpp PROPERTIES COMPILE_DEFINITIONS CISTERN_FAULTY_LOADER="$<TARGET_FILE:faulty_loader>")

if(TARGET simulate_street)
  add_test(
    NAME Sample.IsWhatTheSimulatorMakes
    COMMAND sh -c "\"$0\" /dev/stdout | cmp - examples/data/street.pcd" $<TARGET_FILE:simulate_street>
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Sample.IsWhatTheSimulatorMakes PROPERTIES LABELS cli)
endif()
