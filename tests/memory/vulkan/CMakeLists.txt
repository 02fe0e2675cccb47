cistern_add_test(
  vulkan MODULE memory
  SOURCES device_test.cpp memory_test.cpp sharing_test.cpp
  LIBRARIES cistern_barrier_validation)
cistern_add_test(timeline MODULE memory SOURCES timeline_sharing_test.cpp timeline_test.cpp)
foreach(program vulkan_test timeline_test)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()

if(CISTERN_HAS_VULKAN AND NOT CMAKE_CROSSCOMPILING) # These link the loader.
  find_package(Vulkan REQUIRED)
  cistern_add_test(
    vulkan_interop MODULE memory
    SOURCES adopted_device_test.cpp commands_test.cpp host_import_test.cpp own_device.cpp
            validation_test.cpp
    LIBRARIES cistern_barrier_validation Vulkan::Vulkan)
endif()
