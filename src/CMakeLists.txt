add_library(cistern)
add_library(cistern::cistern ALIAS cistern)
set_target_properties(cistern PROPERTIES VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(cistern PUBLIC cxx_std_20)
target_include_directories(
  cistern
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cistern PRIVATE fmt::fmt OpenMP::OpenMP_CXX Threads::Threads ZLIB::ZLIB
                                      ${CMAKE_DL_LIBS})
if(CISTERN_HAS_CUDA)
  target_link_libraries(cistern PRIVATE CUDA::cudart_static)
endif()

target_include_directories(cistern SYSTEM PRIVATE ${CISTERN_XXHASH})

set(modules os core memory cluster interop jit graph partition channel bandwidth points)
list(REMOVE_ITEM modules ${CISTERN_OMIT_MODULES}) # For a build of only some of the tests.
foreach(module IN LISTS modules)
  add_subdirectory(${module})
endforeach()
cistern_join_folders(cistern)
cistern_precompile_headers(cistern <fmt/core.h>)
