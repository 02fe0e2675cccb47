#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "points/cpu/point_block.hpp"
#include "points/cpu/sums.hpp"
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

  /// Adds point `i` to `sums[entries[i]]`. Returns the bitwise or of the counts that it wrote.
  std::int32_t (*accumulate)(const PointBlock& block, const std::uint16_t* entries,
                             PartialSums* sums);

  /// Writes the voxels of those cells whose points spread enough, in order, and returns how many.
  /// `voxels` has room for all.
  std::size_t (*finalize)(std::span<const CellRef> refs, const Cell* cells, const GridRules& rules,
                          Voxel* voxels);
};

/// The sets that this processor runs beside the portable one, widest first.
std::vector<Kernels> wide_kernels();

/// The widest set, or the one that the environment variable `CISTERN_CPU_VECTORS` names. Throws
/// `Unavailable` if this processor does not run that one.
Kernels choose_kernels();

}  // namespace cistern::detail::cpu
