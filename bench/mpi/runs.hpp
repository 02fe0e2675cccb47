#pragma once

#include <vector>

#include "cistern/cluster/cluster.hpp"

// Rank 0 sends bursts of frames to rank 1, which times them. Both ranks make each call.

namespace cistern::bench {

struct Traffic {
  Location location;  ///< Of the frames on both ranks.
  std::size_t frame_bytes = 0;
  int frames = 0;  ///< In a burst.
  int bursts = 0;  ///< After some that are not timed.
};

/// Gigabytes a second, for each burst.
using Rates = std::vector<double>;

/// `MPI_Send` from `sources` buffers in turn, to one buffer. A GPU's frame is copied whole to
/// pinned memory before, and from it after.
void run_bare(const Cluster& world, const Traffic& traffic, std::size_t sources, Rates& rates);

/// A channel with a queue of that length. It is open only during the call, so that its thread takes
/// nothing from the other run. Gives the number of slots that its frames came from.
std::size_t run_channel(const Cluster& world, const Traffic& traffic, std::size_t queue_frames,
                        Rates& rates);

}  // namespace cistern::bench
