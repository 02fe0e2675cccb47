#pragma once

#include <optional>
#include <vector>

#include "points/io/write/voxel_feed.hpp"

namespace cistern::io {

/// A grid from above: square cells, each with the height of the highest mean in it.
class HeightMap {
 public:
  /// Reads a feed that has voxels. A cell is the fewest whole voxels wide that keep the map within
  /// `max_cells` on each side.
  HeightMap(const VoxelFeed& feed, int max_cells);

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  double cell_length() const { return cell_length_; }

  /// Columns follow x and rows run against y. Nothing for a cell that is empty or off the map.
  std::optional<double> height(int column, int row) const;

  /// Those of the cells that are not empty.
  std::vector<double> heights() const;

 private:
  int columns_;
  int rows_;
  double cell_length_;
  std::vector<double> cells_;
};

}  // namespace cistern::io
