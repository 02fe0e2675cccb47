cistern_add_test(
  partition
  MODULE partition
  SOURCES arrays_test.cpp
          attributes_test.cpp
          barriers_test.cpp
          fuzz_test.cpp
          language_test.cpp
          loops_test.cpp
          matmul_test.cpp
          refusals_test.cpp
          runner_test.cpp
          solver_test.cpp
          validation_test.cpp
  LIBRARIES cistern_test_job Eigen3::Eigen fmt::fmt)
target_include_directories(partition_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(TARGET dg_advection)
  add_dependencies(partition_test dg_advection)
endif()
