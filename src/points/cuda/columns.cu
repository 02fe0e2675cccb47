#include <algorithm>

#include "core/counting.hpp"
#include "core/cuda/launch.cuh"
#include "points/columns.hpp"
#include "points/cuda/sort_voxels.hpp"

namespace cistern::detail {
namespace {

constexpr unsigned kThreads = 64;

/// Takes the voxels in `order`, or as they lie if that is null.
__global__ void write_columns(const Voxel* voxels, const std::uint32_t* order, std::size_t count,
                              ColumnWriter columns) {
  const std::size_t row = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (row >= count) return;
  const Voxel voxel = voxels[order != nullptr ? order[row] : row];
  columns.write(row, voxel);
}

}  // namespace

VoxelColumns columns_on_cuda(const GridStorage& grid, StreamRef stream) {
  const cuda::DeviceScope scope(stream.device());
  Pool pool = grid.pool.share();

  // Most grids are small, and are sorted by the time that the host learns their size.
  auto sorted = pool.allocate<Voxel>(std::min(grid.voxels.size(), cuda::kSmallGridVoxels), stream);
  auto shared_report = pool.staging().allocate<cuda::SortReport>(1);
  cuda::SortReport& report = shared_report.span()[0] = {};
  cuda::sort_small(grid, sorted, &report, stream);
  stream.wait();
  const GridHeader& header = report.header;
  count_download(sizeof header, stream);
  throw_if_set(header.fault);

  VoxelColumns columns = allocate_columns(header.summary, pool, stream);
  if (header.voxels == 0) return columns;
  Buffer<std::uint32_t> order;
  if (report.declined) order = cuda::sorted_order(grid, header, stream);
  cuda::launch(write_columns, cuda::blocks_for(header.voxels, kThreads), kThreads, stream,
               report.declined ? grid.voxels.data() : sorted.data(), order.data(),
               std::size_t{header.voxels}, ColumnWriter(columns));
  return columns;
}

}  // namespace cistern::detail
