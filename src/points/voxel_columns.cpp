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
  // One block, since on another library's stream each costs an event when it is released.
  constexpr std::size_t kAlignmentBytes = 256;
  const std::size_t rows = summary.voxels;
  const std::array<std::size_t, 5> row_bytes = {3 * sizeof(std::int32_t), sizeof(std::int64_t),
                                                3 * sizeof(double), 9 * sizeof(float),
                                                9 * sizeof(float)};
  std::array<std::size_t, 6> starts{};
  for (std::size_t i = 0; i < row_bytes.size(); ++i) {
    starts[i + 1] = starts[i] + (rows * row_bytes[i] / kAlignmentBytes + 1) * kAlignmentBytes;
  }
  Buffer<std::byte> memory = pool.allocate<std::byte>(starts.back(), stream);
  memory.used_on(stream);  // This marks it as written.
  const View<std::byte> bytes = memory;
  const auto part = [&](std::size_t i) { return bytes.slice(starts[i], rows * row_bytes[i]); };
  return {summary,
          std::move(memory),
          {part(0).reinterpret<std::int32_t>(), {rows, 3}},
          {part(1).reinterpret<std::int64_t>(), {rows}},
          {part(2).reinterpret<double>(), {rows, 3}},
          {part(3).reinterpret<float>(), {rows, 3, 3}},
          {part(4).reinterpret<float>(), {rows, 3, 3}}};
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
