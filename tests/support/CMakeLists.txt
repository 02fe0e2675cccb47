add_library(
  cistern_test_support STATIC
  backends.cpp
  child_process.cpp
  clouds.cpp
  data.cpp
  file_content.cpp
  main.cpp
  memory_kinds.cpp
  reference_grid.cpp
  temp_folder.cpp
  ${cistern_system}/child_process.cpp
  ${cistern_system}/process_usage.cpp
  ${cistern_system}/system.cpp)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(cistern_test_support PRIVATE CISTERN_EMULATOR="${emulator}")
target_include_directories(cistern_test_support PRIVATE ${PROJECT_SOURCE_DIR}/src)
cistern_join_folders(cistern_test_support)
target_include_directories(cistern_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(
  cistern_test_support
  PUBLIC cistern::cistern GTest::gmock GTest::gtest rapidcheck
  PRIVATE Eigen3::Eigen)
set_source_files_properties(
  main.cpp PROPERTIES COMPILE_DEFINITIONS
                      CISTERN_VALIDATION_SETTINGS="${CMAKE_CURRENT_SOURCE_DIR}/vk_layer_settings.txt")

add_library(cistern_barrier_validation OBJECT barrier_validation.cpp)
target_link_libraries(cistern_barrier_validation PRIVATE cistern_test_support)

if(CISTERN_HAS_MPI AND CISTERN_SANITIZE MATCHES "address")
  add_library(cistern_mpi_leaks OBJECT mpi_leaks.cpp)
  target_link_libraries(cistern_mpi_leaks PRIVATE MPI::MPI_CXX)
  target_link_libraries(cistern_mpi PRIVATE cistern_mpi_leaks)
endif()
