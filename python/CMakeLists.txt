# The Python package. It is whole in the build's python/ folder, and a wheel is its install.

find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python 3.10 or newer, with its headers, is missing. "
                      "On Debian or Ubuntu: apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
unset(nanobind_DIR CACHE) # It goes with the interpreter, which may have changed.
find_package(nanobind 3 CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nanobind 3 is missing: ${Python_EXECUTABLE} -m pip install nanobind numpy")
endif()
if(NOT CISTERN_BUILD_CLI)
  message(FATAL_ERROR "The Python package holds the command, so it needs CISTERN_BUILD_CLI.")
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/cistern)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.cpp)
nanobind_add_module(cistern_python NB_STATIC NB_SUPPRESS_WARNINGS PROTECT_STACK ${sources})
cistern_join_folders(cistern_python)
target_include_directories(cistern_python PRIVATE src)
target_link_libraries(cistern_python PRIVATE cistern::cistern OpenMP::OpenMP_CXX)
# Or its CUDA runtime could be mixed up with another library's.
target_link_options(cistern_python PRIVATE LINKER:--exclude-libs,ALL)
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX ^nanobind)
target_compile_options(${targets} PRIVATE -w) # Its own library is not held to our warnings.
set_property(SOURCE src/core/module.cpp PROPERTY COMPILE_DEFINITIONS CISTERN_VERSION="${PROJECT_VERSION}")
set_target_properties(cistern_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cistern cistern/*.py cistern/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cistern/${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cistern ${package}/cistern SYMBOLIC)
file(CREATE_LINK ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${CMAKE_CURRENT_BINARY_DIR}/lib SYMBOLIC)

nanobind_add_stub(
  cistern_python_stubs
  MODULE cistern._core
  RECURSIVE INCLUDE_PRIVATE
  OUTPUT ${package}/_core/__init__.pyi ${package}/_core/measuring.pyi
  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt
  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS cistern_python)

if(SKBUILD)
  include(wheel.cmake)
endif()
