#include "points/map/map_output.hpp"

#include <ostream>

#include "points/io/write/write_file.hpp"
#include "points/map/cgrid.hpp"

namespace cistern::detail {
namespace {

void produce_kept(const MapFeed& map, GridFormat format, const io::Sink& sink) {
  Finalizer finalizer(map.options);
  std::span<const Cell> cells;
  const auto next = [&] {
    std::span<const Voxel> voxels;
    while (voxels.empty()) {
      if (cells.empty()) cells = map.next();
      if (cells.empty()) break;
      voxels = finalizer.take(cells);
    }
    return voxels;
  };
  io::produce_grid({map.options.leaf, map.extent, next}, format, sink);
}

}  // namespace

std::span<const Voxel> Finalizer::take(std::span<const Cell>& cells) {
  const std::span<const Cell> batch = cells.first(std::min(cells.size(), kBatchCells));
  cells = cells.subspan(batch.size());
  std::size_t dense = 0;
  for (std::uint32_t i = 0; i < batch.size(); ++i) {
    refs_[dense].cell = i;
    dense += batch[i].count >= rules_.min_points ? 1 : 0;
  }
  return {voxels_.data(),
          kernels_.finalize({refs_.data(), dense}, batch.data(), rules_, voxels_.data())};
}

bool Finalizer::keeps(const Cell& cell) const {
  if (cell.count < rules_.min_points) return false;
  const Moments moments = to_moments(cell.sums());
  // The largest eigenvalue is at least their mean, which settles nearly every voxel.
  const Symmetric3 scatter = spread_of(moments).scatter;
  if (cell.count > 1 && scatter.xx + scatter.yy + scatter.zz > 4 * kMinVariance * cell.count)
    return true;
  Voxel voxel;
  return finalize(cell.index, moments, rules_, voxel);
}

void write_map(const MapFeed& map, const std::filesystem::path& path) {
  io::write_file(path, [&](const io::Sink& sink) {
    if (named_cgrid(path)) return produce_cgrid(map, sink);
    produce_kept(map, grid_format_of(path).value_or(GridFormat::Csv), sink);
  });
}

void write_map_csv(const MapFeed& map, std::ostream& out) {
  produce_kept(map, GridFormat::Csv, [&](std::string_view bytes) {
    if (!out.write(bytes.data(), std::ssize(bytes)).flush()) {
      throw IoError("write_csv: the stream takes no more output; it may be closed or full");
    }
  });
}

}  // namespace cistern::detail
