#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "points/map/point_feed.hpp"

namespace cistern::detail {

/// Leads points from a feed into a table on a device, on several threads.
class Accumulator {
 public:
  /// The voxels that a table may have, however few its owner holds.
  static constexpr std::size_t kFreeRoom = std::size_t{1} << 22;

  Accumulator(Device device, const VoxelGridOptions& options);

  /// Blocking. Adds points until the table is full, a tenth of a second has passed or the feed has
  /// ended, and says whether it has. A table that it has to make gets at most `most_room`.
  bool pump(PointFeed& feed, std::size_t most_room);

  bool full() const;

  /// Blocking. The sums so far. It gives the table's memory back.
  Run drain();

  /// All that were ever added.
  std::uint64_t points() const { return drained_points_ + table_points_; }

 private:
  void make_table(std::uint64_t expected_points, std::size_t most_room);
  std::size_t chunk_bytes() const;

  Device device_;
  GridRules rules_;
  cpu::Team team_;
  std::vector<Buffer<std::byte>> chunks_;  // For each worker, with room for all its lanes.
  std::unique_ptr<SumTable> table_;
  std::size_t room_ = 0;
  std::atomic<std::uint64_t> table_points_ = 0;
  std::uint64_t drained_points_ = 0;
};

/// Throws `CapacityExceeded` if that is more than the options allow.
void require_voxel_limit(std::uint64_t occupied, const VoxelGridOptions& options);

}  // namespace cistern::detail
