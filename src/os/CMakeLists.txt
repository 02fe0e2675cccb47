target_sources(cistern PRIVATE linux/cpu_model.cpp linux/input_file.cpp linux/output_file.cpp
                               linux/pages.cpp)
