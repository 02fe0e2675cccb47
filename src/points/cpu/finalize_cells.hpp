#pragma once

#include <span>

#include "points/cpu/sums.hpp"
#include "points/finalize.hpp"

namespace cistern::detail::cpu {

/// See `Kernels::finalize`.
inline std::size_t finalize_cells(std::span<const CellRef> refs, const Cell* cells,
                                  const GridRules& rules, Voxel* voxels) {
  std::size_t kept = 0;
  for (const CellRef& ref : refs) {
    const Cell& cell = cells[ref.cell];
    VoxelSums sums = {cell.count, cell.first};
    for (std::size_t i = 0; i < 6; ++i) sums.second[i] = {cell.second_low[i], cell.second_wraps[i]};
    kept += finalize(cell.index, sums, rules, voxels[kept]) ? 1 : 0;
  }
  return kept;
}

}  // namespace cistern::detail::cpu
