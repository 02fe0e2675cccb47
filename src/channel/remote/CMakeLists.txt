target_sources(cistern PRIVATE one_host.cpp)
