# Compilers at run time get these headers from the library itself, wherever it is installed.
set(built_in_headers "")
foreach(name core/host_device memory/appender jit/portable jit/signature jit/cpu_entry)
  set(header ${PROJECT_SOURCE_DIR}/include/cistern/${name}.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(APPEND built_in_headers "\n{\"cistern/${name}.hpp\", R\"header(${text})header\"},")
endforeach()
configure_file(built_in_headers.cpp.in built_in_headers.cpp @ONLY)

target_sources(
  cistern
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_headers.cpp
          digest.cpp
          disk_cache.cpp
          files.cpp
          function.cpp
          header_search.cpp
          include_folders.cpp
          includes.cpp
          kernel.cpp
          module_cache.cpp
          module_file.cpp
          parameter.cpp
          unit.cpp
          value_type.cpp
          cpu/cpu_launch.cpp
          cpu/host_compiler.cpp
          cpu/load.cpp)
if(CISTERN_HAS_CUDA)
  target_sources(cistern PRIVATE cuda/modules.cpp cuda/nvrtc.cpp)
else()
  target_sources(cistern PRIVATE cuda/absent.cpp)
endif()
