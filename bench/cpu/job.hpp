#pragma once

#include "cistern/points/voxel_grid_builder.hpp"
#include "support/workloads.hpp"

namespace cistern::bench {

/// The full job on the CPU: from points in host memory to the sorted grid.
class Job {
 public:
  /// `points` must outlive the job.
  Job(const Points& points, const VoxelGridOptions& options);

  HostGrid run();

 private:
  AnyView points_;
  VoxelGridBuilder builder_;
  VoxelGrid grid_;
};

}  // namespace cistern::bench
