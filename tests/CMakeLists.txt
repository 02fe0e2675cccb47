include(register_tests.cmake)

add_subdirectory(support)

if(cistern_extra_build OR CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(test_optimisation -O0)
else()
  set(test_optimisation -O1)
endif()

# Holds the precompiled header of the test programs, so it must have their options.
if(cistern_extra_build)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  set_target_properties(test_headers PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(test_headers PRIVATE $<$<PLATFORM_ID:Linux>:-fPIE> ${test_optimisation})
  target_link_libraries(test_headers PRIVATE GTest::gmock)
  cistern_precompile_headers(test_headers <fstream> <future> <gmock/gmock.h> <random>)
endif()

# cistern_add_test(<name> MODULE <label> SOURCES <files>... [LINUX <more files>...]
#                  [LIBRARIES <targets>...])
# Builds the program <name>_test and registers its tests under the label. The target <label>_tests
# builds all of a label's programs.
function(cistern_add_test name)
  cmake_parse_arguments(ARG "" MODULE "SOURCES;LINUX;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  if(cistern_system STREQUAL "linux")
    target_sources(${name}_test PRIVATE ${ARG_LINUX})
  endif()
  target_link_libraries(${name}_test PRIVATE cistern_test_support ${ARG_LIBRARIES})
  # GoogleMock's templates take most of the time to compile, so a program's files share them.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${test_optimisation}>)
  if(TARGET test_headers)
    target_precompile_headers(${name}_test REUSE_FROM test_headers)
  endif()
  if(NOT TARGET ${ARG_MODULE}_tests)
    add_custom_target(${ARG_MODULE}_tests)
  endif()
  add_dependencies(${ARG_MODULE}_tests ${name}_test)
  cistern_register_tests(${name}_test ${ARG_MODULE})
endfunction()

add_subdirectory(bandwidth)
add_subdirectory(channel)
add_subdirectory(core)
add_subdirectory(memory)
add_subdirectory(points)
if(NOT WIN32) # They need MPI, or compile kernels when they run.
  add_subdirectory(cluster)
  add_subdirectory(graph)
  add_subdirectory(jit)
  add_subdirectory(partition)
endif()
if(CISTERN_BUILD_CLI)
  add_subdirectory(command)
endif()
if(CMAKE_CROSSCOMPILING) # The others start programs through a shell.
  return()
endif()

add_subdirectory(package)
if(CISTERN_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(CISTERN_BUILD_PYTHON)
  add_subdirectory(python)
endif()
# A sanitized library would need the same flags in the manual's programs.
if(CISTERN_BUILD_CLI AND NOT CISTERN_SANITIZE)
  add_subdirectory(manual)
endif()
