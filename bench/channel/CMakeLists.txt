add_executable(cistern_bench_channel host_tables.cpp linux/cores.cpp linux/death_table.cpp
                                     linux/futex.cpp linux/pair.cpp linux/process.cpp main.cpp
                                     race.cpp)
cistern_join_folders(cistern_bench_channel)
target_link_libraries(cistern_bench_channel PRIVATE cistern_bench_support)

if(CISTERN_HAS_CUDA)
  target_sources(cistern_bench_channel PRIVATE gpu_table.cpp stamps.cu)
else()
  target_sources(cistern_bench_channel PRIVATE no_gpu_table.cpp)
endif()

find_package(iceoryx_posh 2 QUIET)
if(iceoryx_posh_FOUND)
  target_sources(cistern_bench_channel PRIVATE iceoryx.cpp)
  target_link_libraries(cistern_bench_channel PRIVATE iceoryx_posh::iceoryx_posh_roudi)
else()
  message(STATUS "Cistern: no iceoryx (libiceoryx-posh-dev), so cistern_bench_channel leaves it out")
  target_sources(cistern_bench_channel PRIVATE no_iceoryx.cpp)
endif()
