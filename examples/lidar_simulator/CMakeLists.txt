# `cistern demo` drives it too.
add_library(cistern_lidar_simulator STATIC lidar.cpp scene.cpp street.cpp)
target_include_directories(cistern_lidar_simulator PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
cistern_optimise_when_sanitized(cistern_lidar_simulator scene.cpp)
