target_sources(
  cistern
  PRIVATE arguments.cpp
          detect_segments.cpp
          morton_codes.cpp
          segment_statistics.cpp
          sort_pairs.cpp
          cpu/primitives.cpp
          cpu/sort_pairs.cpp)
cistern_optimise_when_sanitized(cistern cpu/primitives.cpp)
if(CISTERN_HAS_CUDA)
  target_sources(cistern PRIVATE cuda/detect_segments.cu cuda/morton_codes.cu cuda/primitives.cpp
                                 cuda/segment_statistics.cu cuda/sort_pairs.cu)
else()
  target_sources(cistern PRIVATE cuda/absent.cpp)
endif()
