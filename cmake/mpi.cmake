# Decides whether the MPI plug-in is built, and sets CISTERN_HAS_MPI. The library is the same either
# way: it opens the plug-in on first use.

set(CISTERN_HAS_MPI OFF)
if(CISTERN_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    set(CISTERN_HAS_MPI ON)
  elseif(NOT CISTERN_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "CISTERN_MPI is ON, but no MPI of version 3.0 or newer was found. "
                        "Install libopenmpi-dev, set MPI_HOME, or pass -DCISTERN_MPI=OFF.")
  endif()
endif()
message(STATUS "Cistern: MPI plug-in ${CISTERN_HAS_MPI}")
