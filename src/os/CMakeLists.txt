target_sources(cistern PRIVATE processor.cpp)
add_subdirectory(${cistern_system})
