# Compiled once, for every program that defines `run_sides`.
add_library(channel_behaviour OBJECT content_test.cpp lag_test.cpp lifetime_test.cpp order_test.cpp
                                     waiting_test.cpp)
target_link_libraries(channel_behaviour PUBLIC cistern_test_support)
set_target_properties(channel_behaviour PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(channel_behaviour PRIVATE ${test_optimisation})
