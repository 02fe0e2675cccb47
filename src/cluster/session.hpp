#pragma once

#include <memory>

#include "cluster/group.hpp"

// The life of MPI in this process, and of the groups in it. Thread-safe.

namespace cistern::detail {

/// Blocking and collective. Starts MPI, unless the program has, and then ends it at exit.
void start_mpi();

/// From now on every exit finalises, whatever its status.
void expect_common_exit();

/// Blocking and collective.
std::shared_ptr<Group> open_group(MpiHandle communicator);

/// Waits for no other rank to do the same. A later call, or finalisation, finishes the job.
void release_group(Group& group) noexcept;

}  // namespace cistern::detail
