find_package(Eigen3 QUIET NO_MODULE)
if(NOT Eigen3_FOUND)
  message(STATUS "Cistern: no Eigen (libeigen3-dev), so cistern_bench_partition is left out")
  return()
endif()

add_executable(cistern_bench_partition cpu_table.cpp eigen_baseline.cpp main.cpp)
target_link_libraries(cistern_bench_partition PRIVATE cistern_bench_support Eigen3::Eigen
                                                      OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
# Eigen at its best, as the kernels are compiled for this very processor too.
set_source_files_properties(
  eigen_baseline.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast;-Wno-maybe-uninitialized")
if(CISTERN_HAS_CUDA)
  target_sources(cistern_bench_partition PRIVATE cuda_baselines.cu gpu_tables.cpp)
  target_link_libraries(cistern_bench_partition PRIVATE CUDA::cublas)
else()
  target_sources(cistern_bench_partition PRIVATE no_gpu_tables.cpp)
endif()
