#pragma once

#include <array>
#include <cstdint>

#include "cistern/points/voxel.hpp"
#include "points/grid_rules.hpp"
#include "points/quantize.hpp"
#include "points/symmetric3.hpp"
#include "points/voxel_sums.hpp"

namespace cistern::detail {

/// (1e-5 leaf)^2 in square quanta. Points that spread less than this count as one point.
inline constexpr double kMinVariance = (1e-5 * kQuantaPerLeaf) * (1e-5 * kQuantaPerLeaf);

CISTERN_HOST_DEVICE std::array<float, 6> to_floats(const Symmetric3& m) {
  return {static_cast<float>(m.xx), static_cast<float>(m.xy), static_cast<float>(m.xz),
          static_cast<float>(m.yy), static_cast<float>(m.yz), static_cast<float>(m.zz)};
}

/// `VoxelSums` rounded to float64. It is a step of its own because AVX2 can vectorise all that
/// follows, but not this.
struct Moments {
  std::uint32_t count;
  std::array<double, 3> first;
  std::array<double, 6> second;
};

CISTERN_HOST_DEVICE Moments to_moments(const VoxelSums& sums) {
  Moments moments = {static_cast<std::uint32_t>(sums.count)};
  for (std::size_t i = 0; i < 3; ++i) moments.first[i] = static_cast<double>(sums.first[i]);
  for (std::size_t i = 0; i < 6; ++i) moments.second[i] = sums.second[i].to_double();
  return moments;
}

/// In quanta from the voxel's centre.
struct Spread {
  std::array<double, 3> mean;
  Symmetric3 scatter;
};

CISTERN_HOST_DEVICE Spread spread_of(const Moments& moments) {
  const double per_point = 1.0 / moments.count;
  const auto& [x, y, z] = moments.first;
  const auto& [xx, xy, xz, yy, yz, zz] = moments.second;
  const std::array<double, 3> mean = {x * per_point, y * per_point, z * per_point};
  return {mean,
          {xx - x * mean[0], xy - x * mean[1], xz - x * mean[2], yy - y * mean[1], yz - y * mean[2],
           zz - z * mean[2]}};
}

/// Fills `voxel` from the moments of at least one point, and says whether they spread enough for it
/// to be kept. The caller checks `min_points`.
CISTERN_HOST_DEVICE bool finalize(const std::array<std::int32_t, 3>& index, const Moments& moments,
                                  const GridRules& rules, Voxel& voxel) {
  const double count = moments.count;
  const Spread spread = spread_of(moments);
  const Symmetric3 scatter = shifted(spread.scatter, rules.scatter_shift);

  const Eigenvalues values = eigenvalues(scatter);
  if (moments.count < 2 || !(values.large > kMinVariance * (count - 1.0))) return false;
  const Symmetric3 raised =
      raise_eigenvalues(scatter, values, rules.min_eigenvalue_ratio * values.large);

  const double quantum = rules.leaf * (1.0 / kQuantaPerLeaf);
  voxel.index = index;
  voxel.count = moments.count;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    voxel.mean[axis] = ((index[axis] + 0.5) * kQuantaPerLeaf + spread.mean[axis]) * quantum;
  }
  voxel.covariance = to_floats(affine(raised, quantum * quantum / (count - 1.0), 0.0));
  // Inverting the rounded matrix halves the error of inverse x covariance.
  const std::array<float, 6>& c = voxel.covariance;
  voxel.inverse_covariance = to_floats(inverse({c[0], c[1], c[2], c[3], c[4], c[5]}));
  return true;
}

}  // namespace cistern::detail
