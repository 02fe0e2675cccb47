#pragma once

#include <array>
#include <cstdint>

namespace cistern {

/// The normal distribution of the points in one cell of the grid. Symmetric matrices are stored
/// as xx, xy, xz, yy, yz, zz. The struct has no padding, so equal voxels have equal bytes.
struct Voxel {
  std::array<std::int32_t, 3> index;  ///< On each axis, as the grid's `Convention` says.
  std::uint32_t count;
  std::array<double, 3> mean;
  std::array<float, 6> covariance;  ///< With its small eigenvalues raised.
  std::array<float, 6> inverse_covariance;

  friend bool operator==(const Voxel&, const Voxel&) = default;
};

static_assert(sizeof(Voxel) == 88);

}  // namespace cistern
