#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

namespace cistern {

/// Whose arithmetic a grid follows. The values are stored in `.cgrid` files.
enum class Convention : std::uint8_t {
  Cistern = 0,   ///< The index is `floor(double(x) * (1.0 / leaf))`.
  Pcl = 1,       ///< `floor(float(x) * (1.0f / leaf))`: a far point can lie outside its voxel.
  Autoware = 2,  ///< PCL's index, and the identity is added to the scatter before the division.
};

/// "cistern", "pcl" or "autoware".
std::string_view name(Convention convention);

struct VoxelGridOptions {
  /// The edge of a voxel, in the unit of the points: from 1e-6 to 1e6.
  double leaf = 1.0;

  /// A voxel with fewer points is not kept. At least 1, though one point never has the spread
  /// that a kept voxel needs.
  std::uint32_t min_points = 6;

  /// Eigenvalues below this share of the largest are raised to it: from 1e-4 to 1.
  double min_eigenvalue_ratio = 0.01;

  /// The most occupied voxels that a build may meet, or 0 for no limit. It caps the builder's
  /// memory, which otherwise has room for one voxel per point. More is an error at download.
  std::size_t max_voxels = 0;

  /// The most CPU threads to use, up to 1,024, or 0 for the available cores. A build takes one for
  /// each 32,768 points, and at most 32. With a GPU, only a map uses them, to feed it.
  int threads = 0;

  Convention convention = Convention::Cistern;

  /// A point nearer to the origin than the first, or farther than the second, is dropped and
  /// counted.
  double min_range = 0;
  double max_range = std::numeric_limits<double>::infinity();
};

/// Throws `InvalidArgument`, naming the setting and its range, if one is out of range.
void validate(const VoxelGridOptions& options);

}  // namespace cistern
