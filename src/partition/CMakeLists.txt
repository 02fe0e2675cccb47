# The library carries the runtime as text, and puts it before each translated kernel.
foreach(file plan.hpp language.hpp names.hpp matrix.hpp cpu_team.hpp cpu_multiply.hpp cuda_team.cuh
             cuda_multiply.cuh)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/runtime/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX REPLACE "#pragma once|#include \"partition/[a-z_/.]*\"" "" text "${text}")
  cmake_path(GET file STEM name)
  set(text_${name} "R\"runtime(#line 1 \"<OKL runtime>/${file}\"\n${text})runtime\"")
endforeach()
configure_file(runtime_text.cpp.in runtime_text.cpp @ONLY)

target_sources(cistern PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/runtime_text.cpp okl.cpp program.cpp
                               scheduler.cpp)
add_subdirectory(okl)
add_subdirectory(runner)
