find_package(fmt REQUIRED)

add_library(cistern_bench_support STATIC support/timing.cpp support/workloads.cpp)
target_include_directories(cistern_bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cistern_bench_support PUBLIC cistern::cistern fmt::fmt)

add_subdirectory(channel)
add_subdirectory(cpu)
add_subdirectory(graph)
add_subdirectory(memory)
if(CISTERN_HAS_CUDA)
  add_subdirectory(gpu)
endif()
