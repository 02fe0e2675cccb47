#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "points/cpu/local_table.hpp"
#include "points/cpu/point_block.hpp"
#include "points/finalize.hpp"
#include "points/point_source.hpp"

namespace cistern::detail::cpu {

/// The steps of a build that use vector instructions. Every set gives the same bytes.
struct Kernels {
  std::string_view name;

  /// Fills `block` with those of up to `kBlockPoints` points that have an index, and widens
  /// `bounds` to hold them.
  void (*quantize)(const PointSource& points, const GridRules& rules, PointBlock& block,
                   LaneBounds<double>& bounds);

  /// `table` has room for the block.
  void (*accumulate)(const PointBlock& block, LocalTable& table);

  /// Writes the voxels of those cells whose points spread enough, in order, and returns how many.
  /// `voxels` has room for all.
  std::size_t (*finalize)(std::span<const CellRef> refs, const Cell* cells, const GridRules& rules,
                          Voxel* voxels);
};

template <class Registers>
void accumulate(const PointBlock& block, LocalTable& table) {
  table.add<Registers>(block);
}

/// The sets that this processor runs beside the portable one, widest first.
std::vector<Kernels> wide_kernels();

/// The widest set, or the one that the environment variable `CISTERN_CPU_VECTORS` names. Throws
/// `Unavailable` if this processor does not run that one.
Kernels choose_kernels();

}  // namespace cistern::detail::cpu
