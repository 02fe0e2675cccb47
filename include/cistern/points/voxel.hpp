#pragma once

#include <array>
#include <cstdint>

namespace cistern {

/// The normal distribution of the points in one cell of the grid. Symmetric matrices are stored
/// as xx, xy, xz, yy, yz, zz. The struct has no padding, so equal voxels have equal bytes.
struct Voxel {
  std::array<std::int32_t, 3> index;  ///< `floor(double(x) * (1.0 / leaf))` on each axis.
  std::uint32_t count;
  std::array<double, 3> mean;
  std::array<float, 6> covariance;  ///< With its small eigenvalues raised.
  std::array<float, 6> inverse_covariance;

  friend bool operator==(const Voxel&, const Voxel&) = default;
};

static_assert(sizeof(Voxel) == 88);

}  // namespace cistern
