target_sources(cistern PRIVATE aligner.cpp alignment.cpp cpu_search.cpp level_builder.cpp pose.cpp)
