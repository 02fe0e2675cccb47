#pragma once

#include "cistern/core/stream.hpp"
#include "cistern/points/grid_view.hpp"

namespace cistern::test {

/// Tells how many points the voxel of each point has.
struct CountAround {
  CISTERN_HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::int32_t place = grid.find_at(points[i][0], points[i][1], points[i][2]);
    counts[i] = place == GridView::kNone ? 0 : grid[place].count;
  }

  GridView grid;
  const std::array<float, 3>* points;
  std::uint32_t* counts;
};

void launch(const CountAround& work, std::uint32_t count, StreamRef stream);

}  // namespace cistern::test
