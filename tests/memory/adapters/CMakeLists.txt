cistern_add_test(adapters MODULE memory SOURCES pmr_test.cpp)
if(NOT CISTERN_HAS_CUDA)
  return()
endif()

target_sources(adapters_test PRIVATE cuda_resource_test.cpp kernels.cu mdspan_test.cpp
                                     thrust_test.cpp)
target_link_libraries(adapters_test PRIVATE cistern_toolkit_cccl)

# CUDA 13 keeps CCCL in a folder of its own, which only nvcc searches unasked.
find_path(
  CISTERN_CCCL_INCLUDE_DIR cuda/std/mdspan
  PATHS ${CUDAToolkit_INCLUDE_DIRS}
  PATH_SUFFIXES cccl
  NO_DEFAULT_PATH REQUIRED)
add_library(cistern_toolkit_cccl INTERFACE)
target_include_directories(cistern_toolkit_cccl SYSTEM INTERFACE ${CISTERN_CCCL_INCLUDE_DIR})
target_link_libraries(cistern_toolkit_cccl INTERFACE CUDA::cudart_static)

# Compiling concepts.cpp is the test: against the toolkit's CCCL, and against each of the others.
set(CISTERN_OTHER_CCCL "" CACHE STRING "Include folders of other CCCLs to compile the adapters with")
set(number 0)
foreach(folder IN LISTS CISTERN_CCCL_INCLUDE_DIR CISTERN_OTHER_CCCL)
  if(NOT EXISTS ${folder}/cuda/memory_resource)
    message(FATAL_ERROR "CISTERN_OTHER_CCCL: ${folder} does not hold cuda/memory_resource")
  endif()
  add_library(adapter_concepts_${number} OBJECT concepts.cpp)
  target_include_directories(adapter_concepts_${number} SYSTEM BEFORE PRIVATE ${folder})
  target_link_libraries(adapter_concepts_${number} PRIVATE cistern::cistern CUDA::cudart_static)
  add_dependencies(adapters_test adapter_concepts_${number})
  math(EXPR number "${number} + 1")
endforeach()
