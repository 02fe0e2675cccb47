#include "points/io/write/height_map.hpp"

#include <cmath>
#include <iterator>

#include "cistern/core/error.hpp"

namespace cistern::io {
namespace {

constexpr double kEmptyCell = -std::numeric_limits<double>::infinity();

}  // namespace

HeightMap::HeightMap(const VoxelFeed& feed, int max_cells) {
  // Differences of indices take 33 bits.
  const std::int64_t west = feed.extent.low[0];
  const std::int64_t north = feed.extent.high[1];
  const std::int64_t to_east = feed.extent.high[0] - west;
  const std::int64_t to_south = north - feed.extent.low[1];
  const std::int64_t cell_voxels = std::max(to_east, to_south) / max_cells + 1;
  columns_ = static_cast<int>(to_east / cell_voxels + 1);
  rows_ = static_cast<int>(to_south / cell_voxels + 1);
  cell_length_ = static_cast<double>(cell_voxels) * feed.leaf;
  cells_.assign(columns_ * rows_, kEmptyCell);

  for_each_voxel(feed, [&](const Voxel& voxel) {
    if (!(std::abs(voxel.mean[2]) <= 0x1p32 * feed.leaf)) {
      throw InvalidArgument("write_grid: no voxel of leaf ", feed.leaf,
                            " has its mean at z = ", voxel.mean[2],
                            "; give the leaf that the grid was built with");
    }
    const std::int64_t column = (voxel.index[0] - west) / cell_voxels;
    const std::int64_t row = (north - voxel.index[1]) / cell_voxels;
    double& cell = cells_[row * columns_ + column];
    cell = std::max(cell, voxel.mean[2]);
  });
}

std::optional<double> HeightMap::height(int column, int row) const {
  if (column < 0 || column >= columns_ || row < 0 || row >= rows_) return std::nullopt;
  const double cell = cells_[row * columns_ + column];
  return cell == kEmptyCell ? std::nullopt : std::optional(cell);
}

std::vector<double> HeightMap::heights() const {
  std::vector<double> heights;
  std::ranges::remove_copy(cells_, std::back_inserter(heights), kEmptyCell);
  return heights;
}

}  // namespace cistern::io
