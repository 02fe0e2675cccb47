#include "cistern/points/io/write_grid.hpp"

#include <string>

#include "cistern/points/voxel_grid_options.hpp"
#include "points/io/text.hpp"
#include "points/io/write/formats.hpp"

namespace cistern {

std::optional<GridFormat> grid_format_of(const std::filesystem::path& path) {
  const std::string extension = io::lowercase(path.extension().string());
  if (extension == ".csv") return GridFormat::Csv;
  if (extension == ".pcd") return GridFormat::Pcd;
  if (extension == ".ply") return GridFormat::Ply;
  if (extension == ".png") return GridFormat::Png;
  return std::nullopt;
}

void io::produce_grid(const VoxelFeed& feed, GridFormat format, const Sink& sink) {
  validate(VoxelGridOptions{.leaf = feed.leaf});
  switch (format) {
    case GridFormat::Csv: return produce_csv(feed, sink);
    case GridFormat::Pcd: return produce_pcd(feed, sink);
    case GridFormat::Ply: return produce_ply(feed, sink);
    case GridFormat::Png: return produce_picture(feed, sink);
  }
}

void write_grid(std::span<const Voxel> voxels, double leaf, const std::filesystem::path& path) {
  const io::VoxelFeed feed = io::feed_of(voxels, leaf);
  const GridFormat format = grid_format_of(path).value_or(GridFormat::Csv);
  io::write_file(path, [&](const io::Sink& sink) { io::produce_grid(feed, format, sink); });
}

}  // namespace cistern
