# Decides whether the CUDA backend is built, sets CISTERN_HAS_CUDA and enables the language.

set(CISTERN_HAS_CUDA OFF)
if(CISTERN_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(CISTERN_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH PATHS /usr/local/cuda
                 PATH_SUFFIXES bin)
    if(CISTERN_NVCC)
      execute_process(COMMAND ${CISTERN_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
      string(REGEX MATCH "release ([0-9.]+)" nvcc_banner "${nvcc_banner}")
      if(CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.6)
        set(CMAKE_CUDA_COMPILER ${CISTERN_NVCC} CACHE FILEPATH "The CUDA compiler")
      else()
        message(STATUS "Cistern: ${CISTERN_NVCC} is CUDA ${CMAKE_MATCH_1}; 12.6 or newer is needed")
      endif()
    endif()
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(CISTERN_HAS_CUDA ON)
  elseif(NOT CISTERN_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "CISTERN_CUDA is ON, but no nvcc of CUDA 12.6 or newer was found. "
                        "Install the toolkit, set CUDACXX, or pass -DCISTERN_CUDA=OFF.")
  endif()
endif()
message(STATUS "Cistern: CUDA backend ${CISTERN_HAS_CUDA}")

if(CISTERN_HAS_CUDA)
  # Jetson Orin compiles the PTX of 8.0 on first use, and GPUs newer than these that of 9.0.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80;90" CACHE STRING "GPUs to compile for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.6 REQUIRED)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  # CMake before 3.25.2 knows no flag for C++20 with nvcc.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
endif()
