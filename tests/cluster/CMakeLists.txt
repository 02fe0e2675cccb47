add_library(cistern_test_job STATIC job.cpp)
target_link_libraries(cistern_test_job PUBLIC cistern_test_support)
target_compile_definitions(cistern_test_job PRIVATE CISTERN_HAS_MPI=$<BOOL:${CISTERN_HAS_MPI}>)
target_compile_options(cistern_test_job PRIVATE -O0)

cistern_add_test(cluster MODULE cluster SOURCES share_test.cpp transfer_test.cpp world_test.cpp
                 LIBRARIES cistern_test_job)
