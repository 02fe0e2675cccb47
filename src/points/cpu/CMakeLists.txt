target_sources(cistern PRIVATE engine.cpp)
