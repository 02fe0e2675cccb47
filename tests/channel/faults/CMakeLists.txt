cistern_add_test(
  channel_faults MODULE channel
  SOURCES kill_test.cpp random_kills_test.cpp stop_test.cpp
  LINUX linux/fork_test.cpp linux/isolation_test.cpp linux/step_test.cpp)
target_include_directories(channel_faults_test PRIVATE ${cistern_system})
