if(CISTERN_HAS_VULKAN)
  target_include_directories(cistern SYSTEM PUBLIC $<BUILD_INTERFACE:${CISTERN_VULKAN_INCLUDE_DIR}>)
  target_sources(
    cistern
    PRIVATE api.cpp
            backend.cpp
            cleanup.cpp
            commands.cpp
            context.cpp
            devices.cpp
            gpu.cpp
            semaphore.cpp
            sequence.cpp
            vulkan_stream.cpp
            ${cistern_system}/handle_type.cpp)
else()
  target_sources(cistern PRIVATE absent.cpp)
endif()
