#pragma once

#include <span>

#include "points/cpu/sums.hpp"
#include "points/cpu/team.hpp"

namespace cistern::detail::cpu {

/// Sorts by (ix, iy, iz), all of which lie from `low` to `high`. `spare` has room for as many
/// again. Returns the sorted list, which lies in one of the two.
std::span<CellRef> sort_voxels(std::span<CellRef> refs, CellRef* spare, const VoxelIndex& low,
                               const VoxelIndex& high, Team team);

}  // namespace cistern::detail::cpu
