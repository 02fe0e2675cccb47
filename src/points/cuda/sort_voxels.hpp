#pragma once

#include <cstdint>

#include "points/columns.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail::cuda {

/// The most voxels that `sort_small` takes.
inline constexpr std::size_t kSmallGridVoxels = 16384;

/// What `sort_small` tells the host.
struct SortReport {
  GridHeader header;
  bool declined = false;  ///< The voxels were not all written; `sort_large` must do it.
};

/// Queued. Writes the header and, if they fit, the sorted voxels, in one kernel and with no need
/// for the host to know their number. `report` is pinned, and starts out as `SortReport{}`.
void sort_small(const GridStorage& grid, View<Voxel> sorted, SortReport* report, StreamRef stream);
void sort_small(const GridStorage& grid, const VoxelColumns& sorted, SortReport* report,
                StreamRef stream);

/// Indices that lie `stride_bytes` apart in a GPU's memory.
struct IndexList {
  const std::byte* first;
  std::size_t stride_bytes;
  std::size_t count;
};

/// Queued. The places of the indices in sorted order. They are those of points within `bounds`.
Buffer<std::uint32_t> sorted_order(const IndexList& indices, const GridSummary& bounds,
                                   const IndexRule& rule, Pool& pool, StreamRef stream);

/// Queued. The same for the `header.voxels` voxels of a grid.
Buffer<std::uint32_t> sorted_order(const GridStorage& grid, const GridHeader& header,
                                   StreamRef stream);

/// Queued. Writes the `header.voxels` sorted voxels to pinned memory.
void sort_large(const GridStorage& grid, const GridHeader& header, View<Voxel> sorted,
                StreamRef stream);

}  // namespace cistern::detail::cuda
