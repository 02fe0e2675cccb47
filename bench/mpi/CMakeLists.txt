add_executable(cistern_bench_mpi main.cpp runs.cpp)
target_link_libraries(cistern_bench_mpi PRIVATE cistern_bench_support MPI::MPI_CXX)
