cistern_add_test(channel_faults MODULE channel
                 SOURCES isolation_test.cpp kill_test.cpp random_kills_test.cpp step_test.cpp
                         stop_and_fork_test.cpp)
