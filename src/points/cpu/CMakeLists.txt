set(sources build.cpp engine.cpp kernels.cpp shared_table.cpp sort_voxels.cpp sum_table.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND sources x86/wide_kernels.cpp)
else()
  list(APPEND sources no_wide_kernels.cpp)
endif()
target_sources(cistern PRIVATE ${sources})

# Neither option changes a result. Without the first, GCC vectorises neither floor nor a choice
# between two doubles; without the second, it does not inline member functions.
set_source_files_properties(
  ${sources} TARGET_DIRECTORY cistern
  PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-fno-semantic-interposition")
cistern_optimise_when_sanitized(cistern ${sources})
