# A sanitized library would need the same flags in the project that links it.
if(CISTERN_SANITIZE OR NOT CISTERN_INSTALL OR NOT CISTERN_BUILD_CLI)
  return()
endif()

# With the same settings as this build, a fetched Cistern finds its objects in ccache.
set(same_settings "")
foreach(name BUILD_SHARED_LIBS CISTERN_WERROR CMAKE_BUILD_TYPE CMAKE_CUDA_ARCHITECTURES
             CMAKE_CUDA_COMPILER CMAKE_CUDA_FLAGS CMAKE_CXX_FLAGS CISTERN_CUDA CISTERN_MPI
             CISTERN_VULKAN)
  if(NOT "${${name}}" STREQUAL "")
    string(APPEND same_settings "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
  endif()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/same_settings.cmake "${same_settings}")

# Where the headers of other projects lie that those in interop/ include.
set(foreign ${CUDAToolkit_INCLUDE_DIRS})
list(TRANSFORM foreign APPEND /cccl)
list(APPEND foreign ${CUDAToolkit_INCLUDE_DIRS} ${MPI_CXX_INCLUDE_DIRS})
list(JOIN foreign : foreign)

get_target_property(library_type cistern TYPE)
set(environment
    BUILD=${PROJECT_BINARY_DIR}
    CMAKE_GENERATOR=Ninja
    CXX=${CMAKE_CXX_COMPILER}
    FOREIGN_INCLUDES=${foreign}
    HAS_CUDA=${CISTERN_HAS_CUDA}
    HAS_MPI=${CISTERN_HAS_MPI}
    HAS_VULKAN=${CISTERN_HAS_VULKAN}
    LIBRARY_TYPE=${library_type}
    PYTHON=${Python_EXECUTABLE}
    VERSION=${PROJECT_VERSION})

function(add_package_test name script)
  add_test(NAME Package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(Package.${name} PROPERTIES LABELS package ENVIRONMENT "${environment}"
                                                  SKIP_RETURN_CODE 77 TIMEOUT 3000 COST 100)
endfunction()

add_package_test(DebWorksWhereItIsUnpacked deb.sh)
add_package_test(EveryHeaderCompilesAlone headers.sh)
add_package_test(FetchedProjectRunsAndKeepsItsOwnSettings fetch_content.sh)
add_package_test(InstallTreeWorksAfterAMove moved_install.sh)
add_package_test(MissingLibrariesAreNamedInOneLine missing_libraries.sh)
if(CISTERN_BUILD_PYTHON)
  add_package_test(PipInstallsAWheel pip.sh wheel)
  add_package_test(PipInstallsFromAGitUrl pip.sh git)
endif()
