#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "points/cpu/kernels.hpp"
#include "points/cpu/local_table.hpp"
#include "points/cpu/shared_table.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail::cpu {

/// How many of `threads` save more than they cost.
inline std::size_t workers_for(std::size_t points, std::size_t threads) {
  constexpr std::size_t kPointsPerWorker = 32768;
  return std::clamp<std::size_t>(points / kPointsPerWorker, 1, threads);
}

/// Only a voxel with this many points can be kept.
inline std::uint32_t dense_count(const GridRules& rules) { return std::max(rules.min_points, 2U); }

/// One build as a task on a stream. It borrows all its memory, and assumes nothing of its content.
struct Build {
  /// Sums the points, sorts the dense voxels and finalises them in that order.
  void operator()() const;

  Kernels kernels;
  GridRules rules;

  // As in `BuildJob`.
  std::vector<PointSource> clouds;
  std::uint64_t points;
  const std::uint32_t* count;
  std::uint64_t voxel_limit;
  Voxel* voxels;
  GridHeader* header;
  Fault* stream_fault;

  std::span<LocalTable> locals;  ///< One for each thread that the build may use.
  SharedTable::Memory shared;
  CellRef* spare_refs;  ///< As much room as `shared.dense` has.
};

}  // namespace cistern::detail::cpu
