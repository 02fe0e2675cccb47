#pragma once

namespace cistern::detail {

/// Whether `mpirun` or `srun` has started this process as one rank of several.
bool launched_with_others();

/// Keeps programs that this rank runs, which inherit its environment, from taking its place.
void claim_rank();

}  // namespace cistern::detail
