#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <type_traits>

#include "cistern/points/io/write_grid.hpp"
#include "points/io/write/write_file.hpp"

namespace cistern::io {

/// What a writer must know before the first voxel.
struct GridExtent {
  static constexpr std::int32_t kMin = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int32_t kMax = std::numeric_limits<std::int32_t>::max();

  std::uint64_t voxels = 0;
  std::array<std::int32_t, 3> low{kMax, kMax, kMax};   ///< The least index on each axis.
  std::array<std::int32_t, 3> high{kMin, kMin, kMin};  ///< The greatest.

  void include(const Voxel& voxel) { include(GridExtent{1, voxel.index, voxel.index}); }

  void include(const GridExtent& other) {
    voxels += other.voxels;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
};

static_assert(std::is_trivially_copyable_v<GridExtent>, "ranks exchange extents as bytes");

/// A grid that passes by once, so that nobody needs to hold all of it.
struct VoxelFeed {
  double leaf;
  GridExtent extent;
  /// The next voxels in sorted order, valid until the next call; none at the end.
  std::function<std::span<const Voxel>()> next;
};

/// A feed of one batch, which borrows `voxels`.
VoxelFeed feed_of(std::span<const Voxel> voxels, double leaf);

/// Reads `feed` to its end. Throws `InvalidArgument` before it visits a voxel that the extent does
/// not announce, or if some are missing.
void for_each_voxel(const VoxelFeed& feed, const std::function<void(const Voxel&)>& visit);

/// Reads `feed` to its end and gives `sink` the file, whose bytes do not depend on the batches.
void produce_grid(const VoxelFeed& feed, GridFormat format, const Sink& sink);

}  // namespace cistern::io
