#pragma once

#include <algorithm>
#include <cstdint>

#include "cistern/points/voxel_grid.hpp"
#include "points/cpu/kernels.hpp"
#include "points/cpu/shared_table.hpp"

namespace cistern::detail::cpu {

/// What a pass over the points finds besides the sums.
struct Tally {
  std::uint64_t points = 0;
  std::uint64_t used = 0;
  std::uint64_t out_of_range = 0;
  LaneBounds<double> bounds;

  void add(const Tally& other) {
    points += other.points;
    used += other.used;
    out_of_range += other.out_of_range;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      bounds.include(lane % 3, other.bounds.min[lane], other.bounds.max[lane]);
    }
  }

  /// All but the numbers of voxels, for a tally to which the workers' were added.
  GridSummary summary() const {
    GridSummary result = {
        .points = points, .skipped = points - used - out_of_range, .out_of_range = out_of_range};
    for (std::size_t axis = 0; axis < 3 && used > 0; ++axis) {
      // Adding zero makes a negative zero positive.
      result.min[axis] = bounds.min[axis] + 0.0;
      result.max[axis] = bounds.max[axis] + 0.0;
    }
    return result;
  }
};

/// One worker's way from points to the shared table.
class Summer {
 public:
  Summer(const Kernels& kernels, const GridRules& rules, LocalTable& local, SharedTable& shared,
         std::size_t worker)
      : kernels_(kernels), rules_(rules), local_(local), shared_(shared), worker_(worker) {
    local.clear();
  }

  void add(const PointSource& points) {
    for (std::size_t at = 0; at < points.count; at += kBlockPoints) {
      const PointSource block = points.slice(at, std::min(kBlockPoints, points.count - at));
      if (at + 2 * kBlockPoints <= points.count) prefetch_next(block);
      if (!local_.has_room_for_block()) {
        shared_.merge(local_, worker_);
        local_.clear();
      }
      kernels_.quantize(block, rules_, block_, tally_.bounds);
      tally_.used += block_.size;
      tally_.out_of_range += block_.out_of_range;
      kernels_.accumulate(block_, local_);
    }
    tally_.points += points.count;
  }

  /// The last call.
  const Tally& finish() {
    shared_.merge(local_, worker_);
    return tally_;
  }

 private:
  /// Asks for the block after a full one, which then arrives while this one is summed.
  static void prefetch_next(const PointSource& block) {
    const std::size_t size_bytes = kBlockPoints * block.stride_bytes;
    const std::size_t step = std::max<std::size_t>(block.stride_bytes, 64);
    for (std::size_t at = 0; at < size_bytes; at += step) {
      __builtin_prefetch(block.data + size_bytes + at);
    }
  }

  const Kernels& kernels_;
  const GridRules& rules_;
  LocalTable& local_;
  SharedTable& shared_;
  std::size_t worker_;
  Tally tally_;
  PointBlock block_{};
};

}  // namespace cistern::detail::cpu
