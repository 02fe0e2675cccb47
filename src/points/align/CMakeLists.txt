target_sources(cistern PRIVATE aligner.cpp alignment.cpp cpu_search.cpp level_builder.cpp pose.cpp)
cistern_optimise_when_sanitized(cistern cpu_search.cpp)
