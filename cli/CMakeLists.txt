# What the tests call, too: plans, judgement and reports need no machine.
add_library(
  cistern_cli_parts STATIC
  bandwidth/catalogue.cpp
  bandwidth/csv_report.cpp
  bandwidth/fabric.cpp
  bandwidth/health.cpp
  bandwidth/heat_map.cpp
  bandwidth/html_report.cpp
  bandwidth/json_file.cpp
  bandwidth/json_report.cpp
  bandwidth/local_tests.cpp
  bandwidth/machine.cpp
  bandwidth/meter.cpp
  bandwidth/places.cpp
  bandwidth/plan.cpp
  bandwidth/report.cpp
  bandwidth/run.cpp
  bandwidth/settings.cpp
  bandwidth/setup.cpp
  bandwidth/text_report.cpp
  bandwidth/trial.cpp
  console.cpp
  figures.cpp
  interrupt.cpp
  ${cistern_system}/process.cpp)
cistern_join_folders(cistern_cli_parts)
target_include_directories(cistern_cli_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cistern_cli_parts PUBLIC cistern::cistern fmt::fmt nlohmann_json::nlohmann_json)

add_executable(
  cistern_cli
  align/arguments.cpp
  align/report.cpp
  align/run.cpp
  align/scan_files.cpp
  bandwidth/arguments.cpp
  channel/arguments.cpp
  channel/json.cpp
  channel/list.cpp
  channel/publish.cpp
  command_line.cpp
  demo/builder.cpp
  demo/consumer.cpp
  demo/member.cpp
  demo/run.cpp
  demo/simulator.cpp
  demo/summary.cpp
  doctor/arguments.cpp
  doctor/bytes.cpp
  doctor/checks.cpp
  doctor/examine.cpp
  doctor/foreign_checks.cpp
  doctor/memory_checks.cpp
  doctor/ordering.cpp
  doctor/process_checks.cpp
  doctor/report.cpp
  doctor/worker.cpp
  inputs.cpp
  listener.cpp
  main.cpp
  okl/arguments.cpp
  okl/translate.cpp
  pacer.cpp
  point_options.cpp
  progress_bar.cpp
  voxelize/arguments.cpp
  voxelize/files.cpp
  voxelize/frames.cpp
  voxelize/output.cpp
  voxelize/report.cpp
  voxelize/voxelizer.cpp
  ${cistern_system}/child.cpp)
if(CISTERN_HAS_VULKAN)
  target_sources(cistern_cli PRIVATE doctor/host_import.cpp)
else()
  target_sources(cistern_cli PRIVATE doctor/no_host_import.cpp)
endif()
cistern_join_folders(cistern_cli)
# So that CLI11, which is slow to compile, is not compiled once more.
set_source_files_properties(align/arguments.cpp bandwidth/arguments.cpp voxelize/arguments.cpp
                            PROPERTIES UNITY_GROUP cli)
cistern_precompile_headers(cistern_cli <fmt/core.h> <nlohmann/json.hpp>)
set_target_properties(cistern_cli PROPERTIES OUTPUT_NAME cistern)
target_link_libraries(cistern_cli PRIVATE cistern_cli_parts cistern_lidar_simulator CLI11::CLI11
                                          Threads::Threads)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS CISTERN_VERSION="${PROJECT_VERSION}")
