#include "points/columns.hpp"
#include "points/grid_state.hpp"

namespace cistern {
namespace {

VoxelColumns columns_on_host(const GridSummary& summary, std::span<const Voxel> sorted,
                             Pool& pool) {
  VoxelColumns columns = detail::allocate_columns(summary, pool, inline_stream());
  const detail::ColumnWriter writer(columns);
  for (std::size_t row = 0; row < sorted.size(); ++row) writer.write(row, sorted[row]);
  return columns;
}

}  // namespace

VoxelColumns detail::allocate_columns(const GridSummary& summary, Pool& pool, StreamRef stream) {
  const std::size_t rows = summary.voxels;
  VoxelColumns columns = {summary,
                          pool.allocate<std::int32_t>({rows, 3}, stream),
                          pool.allocate<std::int64_t>(rows, stream),
                          pool.allocate<double>({rows, 3}, stream),
                          pool.allocate<float>({rows, 3, 3}, stream),
                          pool.allocate<float>({rows, 3, 3}, stream)};
  // This marks them as written.
  const auto use = [&](auto&... column) { (column.used_on(stream), ...); };
  use(columns.index, columns.count, columns.mean, columns.covariance, columns.inverse);
  return columns;
}

VoxelColumns to_columns(const VoxelGrid& grid, StreamRef stream) {
  const detail::GridStorage& storage = detail::GridState::read_on(grid, stream, "to_columns");
  if (!stream.device().is_cpu()) return detail::columns_on_cuda(storage, stream);
  stream.wait();
  const detail::GridHeader& header = *storage.header.data();
  detail::throw_if_set(header.fault);
  Pool pool = storage.pool.share();
  return columns_on_host(header.summary, storage.voxels.span().first(header.voxels), pool);
}

VoxelColumns to_columns(const HostGrid& grid) {
  GridSummary summary = grid.summary();
  summary.voxels = grid.voxels().size();
  Pool pool(Device::cpu(), {.buckets = Buckets::Eighths});
  return columns_on_host(summary, grid.voxels(), pool);
}

}  // namespace cistern
