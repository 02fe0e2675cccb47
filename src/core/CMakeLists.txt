target_sources(
  cistern
  PRIVATE counters.cpp
          device.cpp
          dtype.cpp
          fault.cpp
          fault_slot.cpp
          recording.cpp
          shape.cpp
          stream.cpp
          stream_state.cpp
          cpu/backend.cpp
          cpu/cpu_stream.cpp
          cpu/worker.cpp)
if(CISTERN_HAS_CUDA)
  target_sources(cistern PRIVATE cuda/backend.cpp cuda/cuda_stream.cpp cuda/fault_slots.cpp
                                 cuda/runtime.cpp)
else()
  target_sources(cistern PRIVATE cuda/absent.cpp)
endif()
