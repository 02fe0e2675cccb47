#include <algorithm>

#include "core/counting.hpp"
#include "core/cuda/launch.cuh"
#include "points/columns.hpp"
#include "points/cuda/sort_voxels.hpp"

namespace cistern::detail {
namespace {

constexpr unsigned kThreads = 64;

__global__ void write_columns(const Voxel* voxels, const std::uint32_t* order, std::size_t count,
                              ColumnWriter columns) {
  const std::size_t row = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (row >= count) return;
  const Voxel voxel = voxels[order[row]];
  columns.write(row, voxel);
}

/// Blocking. Fills columns that have `room` rows, unless the report says that it has declined.
VoxelColumns try_small(const GridStorage& grid, std::size_t room, cuda::SortReport& report,
                       StreamRef stream) {
  Pool pool = grid.pool.share();
  VoxelColumns columns = allocate_columns({.voxels = room}, pool, stream);
  report = {};
  cuda::sort_small(grid, columns, &report, stream);
  stream.wait();
  count_download(sizeof report.header, stream);
  throw_if_set(report.header.fault);
  return columns;
}

VoxelColumns cut_to(VoxelColumns columns, const GridSummary& summary) {
  columns.summary = summary;
  const auto cut = [&](auto&... column) { ((column = column.slice(0, 0, summary.voxels)), ...); };
  cut(columns.index, columns.count, columns.mean, columns.covariance, columns.inverse);
  return columns;
}

}  // namespace

VoxelColumns columns_on_cuda(const GridStorage& grid, StreamRef stream) {
  const cuda::DeviceScope scope(stream.device());
  auto shared_report = grid.pool.staging().allocate<cuda::SortReport>(1);
  cuda::SortReport& report = shared_report.span()[0];
  const GridHeader& header = report.header;

  // Most grids are small, and much like the last, so they are done when the host learns their size.
  thread_local std::size_t likely = 0;
  const std::size_t room =
      std::min({likely + likely / 4, grid.voxels.size(), cuda::kSmallGridVoxels});
  VoxelColumns columns = try_small(grid, room, report, stream);
  likely = header.voxels;
  if (header.voxels > room && header.voxels <= cuda::kSmallGridVoxels) {
    columns = try_small(grid, header.voxels, report, stream);
  }
  if (!report.declined) return cut_to(std::move(columns), header.summary);

  Pool pool = grid.pool.share();
  columns = allocate_columns(header.summary, pool, stream);
  const Buffer<std::uint32_t> order = cuda::sorted_order(grid, header, stream);
  cuda::launch(write_columns, cuda::blocks_for(header.voxels, kThreads), kThreads, stream,
               grid.voxels.data(), order.data(), std::size_t{header.voxels}, ColumnWriter(columns));
  return columns;
}

}  // namespace cistern::detail
