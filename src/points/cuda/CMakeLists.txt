if(CISTERN_HAS_CUDA)
  target_sources(cistern PRIVATE accumulate.cu collect.cu download.cpp engine.cpp sort_large.cu
                                 sort_small.cu uploader.cpp)
else()
  target_sources(cistern PRIVATE absent.cpp)
endif()
