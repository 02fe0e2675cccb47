if(CISTERN_HAS_VULKAN)
  target_sources(
    cistern
    PRIVATE adopted_device.cpp
            allocate.cpp
            backend.cpp
            bound_buffer.cpp
            external_handle.cpp
            filler.cpp
            host_import.cpp
            interop.cpp
            shared_memory.cpp
            strided_copy.cpp
            vulkan_counter.cpp
            vulkan_memory.cpp
            ${cistern_system}/handles.cpp)
else()
  target_sources(cistern PRIVATE absent.cpp)
endif()
