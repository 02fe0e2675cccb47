#include "points/io/write/grids.hpp"

namespace cistern::test {

Voxel level_voxel(const VoxelIndex& index, double leaf) {
  const auto variance = static_cast<float>(leaf * leaf / 12);
  return {index,
          6,
          {(index[0] + 0.123) * leaf, (index[1] + 0.377) * leaf, (index[2] + 0.45) * leaf},
          {variance, 0, 0, variance, 0, variance / 100},
          {}};
}

std::vector<Voxel> sloping_grid(int side, const VoxelIndex& corner) {
  std::vector<Voxel> voxels;
  for (int x = 0; x < side; ++x) {
    for (int y = 0; y < side; ++y) {
      Voxel voxel = level_voxel({corner[0] + x, corner[1] + y, corner[2] - 3 * y / 4});
      voxel.count += static_cast<std::uint32_t>(voxels.size());
      voxel.covariance = {0.08F, 0, 0, 0.0332F, -0.0224F, 0.0201333F};  // 0.08, 0.05 and 0.01 / 3.
      voxels.push_back(voxel);
    }
  }
  return voxels;
}

std::string file_of(const io::VoxelFeed& feed, GridFormat format) {
  std::string file;
  io::produce_grid(feed, format, [&](std::string_view bytes) { file += bytes; });
  return file;
}

}  // namespace cistern::test
