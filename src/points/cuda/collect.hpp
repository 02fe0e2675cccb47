#pragma once

#include "points/build_engine.hpp"
#include "points/cuda/voxel_table.hpp"
#include "points/finalize.hpp"

namespace cistern::detail::cuda {

/// Recordable. Turns the table's sums into the job's voxels and header, and leaves the table clear.
void collect(const VoxelTable& table, const GridRules& rules, const BuildJob& job,
             StreamRef stream);

}  // namespace cistern::detail::cuda
