#include "points/io/write/height_map.hpp"

#include <cmath>
#include <iterator>

#include "cistern/core/error.hpp"
#include "points/io/write/normal.hpp"

namespace cistern::io {
namespace {

constexpr double kEmptyCell = -std::numeric_limits<double>::infinity();

/// Nothing unless the voxel is flat, upright, and taller than one line of a scan.
std::optional<Wall> wall_of(const Voxel& voxel, double leaf) {
  const auto& [xx, xy, xz, yy, yz, zz] = voxel.covariance;
  const auto [normal, curvature] = normal_of(voxel);
  const double nx = normal[0];
  const double ny = normal[1];
  if (!(curvature < 0.04F && std::abs(normal[2]) < 0.25F && zz > leaf * leaf / 50)) {
    return std::nullopt;
  }
  // Points spread evenly along a stretch reach sqrt(3) deviations from their mean.
  const double variance = ny * ny * xx - 2 * nx * ny * xy + nx * nx * yy;
  const double reach = std::sqrt(std::clamp(3 * variance, 0.0, leaf * leaf / 2));
  return Wall{{voxel.mean[0] + reach * ny, voxel.mean[1] - reach * nx},
              {voxel.mean[0] - reach * ny, voxel.mean[1] + reach * nx}};
}

/// A wrong leaf would give a wrong scale. The slack is for indices computed in float32.
void require_mean_in_voxel(const Voxel& voxel, double leaf) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double centre = voxel.index[axis] + 0.5;
    if (!(std::abs(voxel.mean[axis] / leaf - centre) <= 1 + 1e-6 * std::abs(centre))) {
      throw InvalidArgument("write_grid: at leaf ", leaf, ", a mean of ", voxel.mean[axis],
                            " cannot have the index ", voxel.index[axis],
                            "; give the leaf that the grid was built with");
    }
  }
}

}  // namespace

HeightMap::HeightMap(const VoxelFeed& feed, int max_cells, int max_cells_with_walls) {
  // Differences of indices take 33 bits.
  const std::int64_t first_x = feed.extent.low[0];
  const std::int64_t last_y = feed.extent.high[1];
  const std::int64_t to_east = feed.extent.high[0] - first_x;
  const std::int64_t to_south = last_y - feed.extent.low[1];
  const std::int64_t cell_voxels = std::max(to_east, to_south) / max_cells + 1;
  columns_ = static_cast<int>(to_east / cell_voxels + 1);
  rows_ = static_cast<int>(to_south / cell_voxels + 1);
  cell_length_ = static_cast<double>(cell_voxels) * feed.leaf;
  west_ = static_cast<double>(first_x) * feed.leaf;
  north_ = static_cast<double>(last_y + 1) * feed.leaf;
  heights_.assign(columns_ * rows_, kEmptyCell);
  if (std::max(columns_, rows_) <= max_cells_with_walls) walls_.resize(heights_.size());

  for_each_voxel(feed, [&](const Voxel& voxel) {
    require_mean_in_voxel(voxel, feed.leaf);
    const std::int64_t column = (voxel.index[0] - first_x) / cell_voxels;
    const std::int64_t row = (last_y - voxel.index[1]) / cell_voxels;
    const std::int64_t cell = row * columns_ + column;
    heights_[cell] = std::max(heights_[cell], voxel.mean[2]);
    if (walls_.empty() || voxel.count <= walls_[cell].points) return;
    if (const auto wall = wall_of(voxel, feed.leaf)) walls_[cell] = {*wall, voxel.count};
  });
}

std::optional<double> HeightMap::height(int column, int row) const {
  if (column < 0 || column >= columns_ || row < 0 || row >= rows_) return std::nullopt;
  const double cell = heights_[row * columns_ + column];
  return cell == kEmptyCell ? std::nullopt : std::optional(cell);
}

std::vector<double> HeightMap::heights() const {
  std::vector<double> heights;
  std::ranges::remove_copy(heights_, std::back_inserter(heights), kEmptyCell);
  return heights;
}

std::vector<Wall> HeightMap::walls() const {
  std::vector<Wall> walls;
  for (const auto& [wall, points] : walls_) {
    if (points > 0) walls.push_back(wall);
  }
  return walls;
}

}  // namespace cistern::io
