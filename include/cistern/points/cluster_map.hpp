#pragma once

#include <iosfwd>

#include "cistern/cluster/cluster.hpp"
#include "cistern/points/voxel_map_builder.hpp"

namespace cistern {

/// A map whose files and voxels are shared out among ranks, so that none holds all of it. Its
/// calls are blocking and collective, with the same arguments but for the device. If one rank
/// fails, all throw.
class ClusterMap {
 public:
  /// Builds the map of `paths`, as `VoxelMapBuilder::add_files` would. Every rank must see the same
  /// files; only rank 0 reads a pipe. It uses the cluster's tag 0.
  ClusterMap(const Cluster& cluster, std::span<const std::filesystem::path> paths, Device device,
             const VoxelGridOptions& options = {}, const OnProgress& on_progress = {});

  /// Not collective. That of the whole map.
  const GridSummary& summary() const { return summary_; }

  /// Not collective. How many occupied voxels this rank holds.
  std::uint64_t held_voxels() const { return share_.summary().occupied; }

  /// Rank 0 writes the bytes that `VoxelMap::write` would.
  void write(const std::filesystem::path& path) const;

  /// Likewise, to rank 0's `out`.
  void write_csv(std::ostream& out) const;

 private:
  Cluster cluster_;
  VoxelMap share_;
  GridSummary summary_;
};

}  // namespace cistern
