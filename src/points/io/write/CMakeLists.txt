target_sources(cistern PRIVATE write_csv.cpp write_file.cpp)
