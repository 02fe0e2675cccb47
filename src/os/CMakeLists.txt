target_sources(cistern PRIVATE linux/cpu_model.cpp linux/pages.cpp)
