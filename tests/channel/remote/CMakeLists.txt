cistern_add_test(channel_remote MODULE channel SOURCES jobs_test.cpp LIBRARIES cistern_test_job)
if(NOT CISTERN_HAS_MPI)
  return()
endif()

# What each rank of those jobs runs.
add_executable(channel_ranks audit.cpp bad_peer_test.cpp hosts_test.cpp own_mpi_test.cpp
                             pair_test.cpp two_ranks.cpp)
target_link_libraries(channel_ranks PRIVATE channel_behaviour MPI::MPI_CXX
                                            $<TARGET_NAME_IF_EXISTS:cistern_mpi_leaks>)
target_include_directories(channel_ranks PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(channel_ranks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(channel_ranks PRIVATE -O0)
add_dependencies(channel_remote_test channel_ranks)
