cmake_minimum_required(VERSION 3.22)
project(
  cistern
  VERSION 0.1.0
  DESCRIPTION "A C++20 runtime for pipelines that do not copy"
  LANGUAGES CXX)

set(CISTERN_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF or AUTO (if nvcc is found)")
set(CISTERN_VULKAN AUTO CACHE STRING "Build the Vulkan backend: ON, OFF or AUTO (given headers)")
set(CISTERN_MPI AUTO CACHE STRING "Build the MPI plug-in: ON, OFF or AUTO (if MPI is found)")
option(CISTERN_BUILD_CLI "Build the cistern command" ${PROJECT_IS_TOP_LEVEL})
option(CISTERN_BUILD_TESTS "Build the tests" OFF)
option(CISTERN_BUILD_EXAMPLES "Build the examples" OFF)
option(CISTERN_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(CISTERN_WERROR "Treat warnings as errors" OFF)
set(CISTERN_SANITIZE "" CACHE STRING "Sanitizers for -fsanitize, such as address,undefined")

include(GNUInstallDirs)
include(cmake/cuda.cmake)
include(cmake/vulkan.cmake)
include(cmake/mpi.cmake)
include(cmake/compile_options.cmake)

add_subdirectory(src)
include(cmake/install.cmake)

if(CISTERN_BUILD_CLI OR CISTERN_BUILD_EXAMPLES)
  add_subdirectory(examples/dg_advection)
  add_subdirectory(examples/lidar_simulator)
endif()
if(CISTERN_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(CISTERN_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CISTERN_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(CISTERN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
