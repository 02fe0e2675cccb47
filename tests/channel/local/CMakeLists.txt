cistern_add_test(channel MODULE channel SOURCES threads.cpp LIBRARIES channel_behaviour)
