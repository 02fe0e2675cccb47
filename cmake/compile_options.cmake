# Options for every target of this project. None of them reaches a project that links Cistern.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Sanitized and cross builds come on top of an ordinary one, so their tests are made to be quick.
if(CISTERN_SANITIZE OR CMAKE_CROSSCOMPILING)
  set(cistern_extra_build ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_program(CISTERN_CCACHE ccache)
  if(CISTERN_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CISTERN_CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CISTERN_CCACHE})
    if(cistern_extra_build) # Or ccache would keep nothing that uses a precompiled header.
      list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
    endif()
  endif()
endif()

# A fused multiply-add rounds differently, and every backend must give the same bits.
set(cxx_options -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                -Wno-sign-conversion -Wno-missing-field-initializers)
set(cuda_options --fmad=false --expt-relaxed-constexpr -lineinfo
                 -Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-missing-field-initializers)
if(CISTERN_WERROR)
  list(APPEND cxx_options -Werror)
  list(APPEND cuda_options --Werror=all-warnings -Xcompiler=-Werror)
endif()
if(CISTERN_SANITIZE)
  list(APPEND cxx_options -fsanitize=${CISTERN_SANITIZE} -fno-sanitize-recover=all
       -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CISTERN_SANITIZE})
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=lld CISTERN_HAS_LLD)
  if(CISTERN_HAS_LLD) # Sanitized programs are large, and it is about twice as fast.
    add_link_options(-fuse-ld=lld)
  endif()
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
# GCC need not collect its garbage before it has a gigabyte. The code is the same.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1048576>)

# Precompiles the common standard headers, and any others given. Only extra builds do, so that
# the others still notice a missing #include.
function(cistern_precompile_headers target)
  if(cistern_extra_build)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map>
                              <memory> <mutex> <optional> <span> <string> <thread> <vector> ${ARGN})
  endif()
endfunction()

# Has sanitized builds optimise sources through which the tests push so much that -Og takes minutes.
function(cistern_optimise_when_sanitized target)
  if(CISTERN_SANITIZE)
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -O2)
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# Joins the sources of each folder. Headers take most of the time to compile, and calls within a
# folder can then be inlined. Call it once the target has all its sources.
function(cistern_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC would take the joined files for headers.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
                                           $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    # Joined, a generated file would bring in the build's path, and ccache could not share it.
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR ${source} generated)
    if(generated)
      continue()
    endif()
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
