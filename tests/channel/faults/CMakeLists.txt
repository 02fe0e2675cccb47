cistern_add_test(
  channel_faults MODULE channel
  SOURCES kill_test.cpp random_kills_test.cpp stop_test.cpp
  LINUX linux/fork_test.cpp linux/isolation_test.cpp linux/step_test.cpp)
# Windows has no fork, and QEMU none for a program with threads.
target_include_directories(
  channel_faults_test PRIVATE ${PROJECT_SOURCE_DIR}/src
                              ${CMAKE_CURRENT_SOURCE_DIR}/$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,spawned,forked>)
