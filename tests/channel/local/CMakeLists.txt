cistern_add_test(
  channel
  MODULE channel
  SOURCES bad_peer_test.cpp
          directory_test.cpp
          protection_test.cpp
          queue_test.cpp
          receivers_test.cpp
          routes_test.cpp
          threads.cpp
          usage_test.cpp
  LINUX linux/cost_test.cpp
  LIBRARIES channel_behaviour)
target_include_directories(channel_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
