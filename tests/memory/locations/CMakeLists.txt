cistern_add_test(
  locations
  MODULE memory
  SOURCES errors_test.cpp every_kind_test.cpp own_kind_test.cpp pages_test.cpp selection_test.cpp
          ${cistern_system}/kernel_view.cpp
  LINUX linux/memory_limits_test.cpp linux/own_file_test.cpp linux/sandbox_test.cpp)
target_include_directories(locations_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(CISTERN_HAS_CUDA)
  target_sources(locations_test PRIVATE cuda_context_test.cpp)
  target_link_libraries(locations_test PRIVATE CUDA::cudart_static)
endif()
