#pragma once

#include <string>
#include <vector>

#include "points/io/write/voxel_feed.hpp"

namespace cistern::test {

using VoxelIndex = std::array<std::int32_t, 3>;

inline constexpr VoxelIndex kUtmIndex = {500'000, 5'400'000, 300};

/// A level patch, whose mean is off the voxel's centre and has more digits than float32.
Voxel level_voxel(const VoxelIndex& index, double leaf = 1.0);

/// `side` x `side` sorted voxels of leaf 1 from `corner` on, with various counts and with the
/// normal (0, 0.6, 0.8).
std::vector<Voxel> sloping_grid(int side, const VoxelIndex& corner = {});

std::string file_of(const io::VoxelFeed& feed, GridFormat format);

}  // namespace cistern::test
