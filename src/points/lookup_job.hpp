#pragma once

#include "cistern/points/voxel_grid.hpp"
#include "points/point_source.hpp"

namespace cistern::detail {

/// Enters the first `*count` voxels in an empty table.
struct IndexJob {
  const Voxel* voxels;
  const std::uint32_t* count;
  std::size_t room;  ///< The most that `*count` can be.
  IndexSlot* slots;
  std::uint32_t mask;

  /// `claim(slot.voxel, place)` sets the first if it is negative, and says whether it was.
  template <class Claim>
  CISTERN_HOST_DEVICE void enter(std::uint32_t place, Claim claim) const {
    const auto [x, y, z] = voxels[place].index;
    std::uint32_t at = hash_index(x, y, z);
    while (!claim(slots[at & mask].voxel, static_cast<std::int32_t>(place))) ++at;
    slots[at & mask].x = x;
    slots[at & mask].y = y;
    slots[at & mask].z = z;
  }
};

struct LookupJob {
  GridView grid;
  PointSource points;
  std::int32_t* found;
  int neighbours;

  CISTERN_HOST_DEVICE std::int32_t find(const std::array<double, 3>& point, int k) const {
    const auto [x, y, z] = point;
    if (neighbours == 27) return grid.find_at(x, y, z, k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1);
    const auto step = [&](int below) { return k == below ? -1 : (k == below + 1 ? 1 : 0); };
    return grid.find_at(x, y, z, step(1), step(3), step(5));
  }
};

/// Recordable.
void index_on_cuda(const IndexJob& job, StreamRef stream);
void look_up_on_cuda(const LookupJob& job, StreamRef stream);

}  // namespace cistern::detail
