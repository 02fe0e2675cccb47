if(CISTERN_HAS_CUDA)
  target_sources(cistern PRIVATE accumulate.cu collect.cu columns.cu download.cpp engine.cpp lookup.cu
                                 search.cu sort_large.cu sort_small.cu sum_table.cu uploader.cpp)
else()
  target_sources(cistern PRIVATE absent.cpp)
endif()
