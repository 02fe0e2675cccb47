find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_executable(
  cistern_cli
  channel/arguments.cpp
  channel/json.cpp
  channel/list.cpp
  channel/publish.cpp
  command_line.cpp
  console.cpp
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
  figures.cpp
  inputs.cpp
  interrupt.cpp
  linux/child.cpp
  main.cpp
  okl/arguments.cpp
  okl/translate.cpp
  pacer.cpp
  voxelize/arguments.cpp
  voxelize/files.cpp
  voxelize/frames.cpp
  voxelize/output.cpp
  voxelize/report.cpp
  voxelize/voxelizer.cpp)
if(CISTERN_HAS_VULKAN)
  target_sources(cistern_cli PRIVATE doctor/host_import.cpp)
else()
  target_sources(cistern_cli PRIVATE doctor/no_host_import.cpp)
endif()
cistern_join_folders(cistern_cli)
set_target_properties(cistern_cli PROPERTIES OUTPUT_NAME cistern)
target_include_directories(cistern_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cistern_cli PRIVATE cistern::cistern cistern_lidar_simulator CLI11::CLI11
                                          fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS CISTERN_VERSION="${PROJECT_VERSION}")

if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(cistern_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
endif()
install(TARGETS cistern_cli)
