#pragma once

#include "bandwidth/lane.hpp"

namespace cistern::detail::cuda {

/// In pinned memory, where both sides watch it.
struct LatchFlags {
  unsigned arrived = 0;
  unsigned released = 0;
  unsigned timed_out = 0;
};

/// Queued. A kernel that spins until it is released or the time is up.
void queue_latch(LatchFlags* flags, LaneTime timeout, StreamRef stream);

/// Queued. One pass, which leaves room for the others of the `kernels` that run at once.
void queue_copy_kernel(const LaneCopy& copy, int kernels, StreamRef stream);

}  // namespace cistern::detail::cuda
