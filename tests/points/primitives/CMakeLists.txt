cistern_add_test(
  primitives
  MODULE points
  SOURCES chain_test.cpp detect_segments_test.cpp morton_codes_test.cpp
          segment_statistics_test.cpp sort_pairs_test.cpp)
