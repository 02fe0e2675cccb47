target_sources(cistern PRIVATE build.cpp engine.cpp kernels.cpp local_table.cpp shared_table.cpp
                               sort_voxels.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(wide_kernels x86/wide_kernels.cpp)
else()
  set(wide_kernels no_wide_kernels.cpp)
endif()
target_sources(cistern PRIVATE ${wide_kernels})

# This changes no result. Without it GCC vectorises neither floor nor a choice between two doubles.
set_source_files_properties(kernels.cpp ${wide_kernels} TARGET_DIRECTORY cistern
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
