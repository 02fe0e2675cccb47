#pragma once

#include <optional>
#include <vector>

#include "points/io/write/voxel_feed.hpp"

namespace cistern::io {

/// The trace of an upright surface on the ground, in the grid's coordinates.
struct Wall {
  std::array<double, 2> from, to;
};

/// A grid from above: square cells, each with the height of the highest mean in it.
class HeightMap {
 public:
  /// Reads a feed that has voxels. A cell is the fewest whole voxels wide that keep the map within
  /// `max_cells` on each side. Walls are kept if it is within `max_cells_with_walls`.
  HeightMap(const VoxelFeed& feed, int max_cells, int max_cells_with_walls);

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  double cell_length() const { return cell_length_; }
  double west() const { return west_; }    ///< The x of its left edge.
  double north() const { return north_; }  ///< The y of its top edge.

  /// Columns follow x and rows run against y. Nothing for a cell that is empty or off the map.
  std::optional<double> height(int column, int row) const;

  /// Those of the cells that are not empty.
  std::vector<double> heights() const;

  /// For each cell that has upright voxels, the one with the most points.
  std::vector<Wall> walls() const;

 private:
  struct WallOfPoints {
    Wall wall{};
    std::uint32_t points = 0;
  };

  int columns_;
  int rows_;
  double cell_length_;
  double west_;
  double north_;
  std::vector<double> heights_;
  std::vector<WallOfPoints> walls_;
};

}  // namespace cistern::io
