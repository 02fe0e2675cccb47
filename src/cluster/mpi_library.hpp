#pragma once

#include "cluster/mpi_api.hpp"

namespace cistern::detail {

/// Loads the plug-in on first use. Throws `Unavailable` with the remedy.
const MpiApi& mpi();

/// Throws `IoError` with MPI's words unless `code` is 0.
void check_mpi(int code, const char* operation);

}  // namespace cistern::detail
