#include "points/io/write/voxel_feed.hpp"

#include <utility>

#include "cistern/core/error.hpp"

namespace cistern::io {
namespace {

bool lies_within(const Voxel& voxel, const GridExtent& extent) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (voxel.index[axis] < extent.low[axis] || voxel.index[axis] > extent.high[axis]) return false;
  }
  return true;
}

}  // namespace

VoxelFeed feed_of(std::span<const Voxel> voxels, double leaf) {
  GridExtent extent;
  for (const Voxel& voxel : voxels) extent.include(voxel);
  return {leaf, extent, [voxels]() mutable { return std::exchange(voxels, {}); }};
}

void for_each_voxel(const VoxelFeed& feed, const std::function<void(const Voxel&)>& visit) {
  std::uint64_t seen = 0;
  for (auto batch = feed.next(); !batch.empty(); batch = feed.next()) {
    for (const Voxel& voxel : batch) {
      if (++seen > feed.extent.voxels || !lies_within(voxel, feed.extent)) {
        throw InvalidArgument("write_grid: voxel ", seen, " is not among the ", feed.extent.voxels,
                              " that the grid's extent announces");
      }
      visit(voxel);
    }
  }
  if (seen < feed.extent.voxels) {
    throw InvalidArgument("write_grid: the grid ends after ", seen, " of its ", feed.extent.voxels,
                          " voxels");
  }
}

}  // namespace cistern::io
