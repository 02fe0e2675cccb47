target_sources(
  cistern
  PRIVATE allocate.cpp
          benchmark.cpp
          contents.cpp
          endpoints.cpp
          latency.cpp
          mpi_lane.cpp
          reach.cpp
          run.cpp
          sample.cpp
          thread_lane.cpp)
if(CISTERN_HAS_CUDA)
  target_sources(cistern PRIVATE cuda/gpu_lane.cpp cuda/gpu_memory.cpp cuda/kernels.cu
                                 cuda/links.cpp cuda/mapper.cpp cuda/multicast.cpp)
else()
  target_sources(cistern PRIVATE cuda/absent.cpp)
endif()
