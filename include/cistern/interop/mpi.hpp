#pragma once

#include <mpi.h>

#include "cistern/cluster/cluster.hpp"

namespace cistern {

/// Blocking and collective. The ranks of your communicator, which is duplicated, so that it stays
/// yours to use and free. Each call makes a new cluster, with channel names of its own. Channels
/// between hosts need `MPI_THREAD_MULTIPLE`. Finalising MPI stays your job, and ends the cluster.
///
/// Throws `InvalidState` unless MPI is running, `InvalidArgument` for a null communicator or an
/// intercommunicator, and `Unavailable` if Cistern was built with another MPI, or none.
inline Cluster cluster_from(MPI_Comm communicator) {
  int started = 0;
  int finalised = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finalised);
  if (started == 0 || finalised != 0) {
    throw InvalidState("cluster: MPI is not running; call cluster_from between MPI_Init_thread ",
                       "and MPI_Finalize");
  }
  return detail::adopt_communicator(MPI_Comm_c2f(communicator), sizeof(MPI_Comm));
}

}  // namespace cistern
