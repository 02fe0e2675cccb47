#pragma once

#include <array>
#include <cstdint>

#include "cistern/points/voxel.hpp"
#include "cistern/points/voxel_grid_options.hpp"
#include "points/quantize.hpp"
#include "points/symmetric3.hpp"
#include "points/voxel_sums.hpp"

namespace cistern::detail {

/// The options in the form that kernels use.
struct GridRules {
  explicit GridRules(const VoxelGridOptions& options)
      : leaf(options.leaf),
        inverse_leaf(1.0 / options.leaf),
        min_eigenvalue_ratio(options.min_eigenvalue_ratio),
        min_points(options.min_points) {}

  double leaf;
  double inverse_leaf;
  double min_eigenvalue_ratio;
  std::uint32_t min_points;
};

/// (1e-5 leaf)^2 in square quanta. Points that spread less than this count as one point.
inline constexpr double kMinVariance = (1e-5 * kQuantaPerLeaf) * (1e-5 * kQuantaPerLeaf);

CISTERN_HOST_DEVICE std::array<float, 6> to_floats(const Symmetric3& m) {
  return {static_cast<float>(m.xx), static_cast<float>(m.xy), static_cast<float>(m.xz),
          static_cast<float>(m.yy), static_cast<float>(m.yz), static_cast<float>(m.zz)};
}

/// Fills `voxel` from the sums of at least one point, and says whether they spread enough for it
/// to be kept. The caller checks `min_points`.
CISTERN_HOST_DEVICE bool finalize(const std::array<std::int32_t, 3>& index, const VoxelSums& sums,
                                  const GridRules& rules, Voxel& voxel) {
  const auto count = static_cast<double>(sums.count);
  const double per_point = 1.0 / count;
  const auto x = static_cast<double>(sums.first[0]);
  const auto y = static_cast<double>(sums.first[1]);
  const auto z = static_cast<double>(sums.first[2]);
  const std::array<double, 3> mean = {x * per_point, y * per_point, z * per_point};
  const Symmetric3 scatter = {
      sums.second[0].to_double() - x * mean[0], sums.second[1].to_double() - x * mean[1],
      sums.second[2].to_double() - x * mean[2], sums.second[3].to_double() - y * mean[1],
      sums.second[4].to_double() - y * mean[2], sums.second[5].to_double() - z * mean[2]};

  const Eigenvalues values = eigenvalues(scatter);
  if (sums.count < 2 || !(values.large > kMinVariance * (count - 1.0))) return false;
  const Symmetric3 raised =
      raise_eigenvalues(scatter, values, rules.min_eigenvalue_ratio * values.large);

  const double quantum = rules.leaf * (1.0 / kQuantaPerLeaf);
  voxel.index = index;
  voxel.count = static_cast<std::uint32_t>(sums.count);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    voxel.mean[axis] = ((index[axis] + 0.5) * kQuantaPerLeaf + mean[axis]) * quantum;
  }
  voxel.covariance = to_floats(affine(raised, quantum * quantum / (count - 1.0), 0.0));
  // Inverting the rounded matrix halves the error of inverse x covariance.
  const std::array<float, 6>& c = voxel.covariance;
  voxel.inverse_covariance = to_floats(inverse({c[0], c[1], c[2], c[3], c[4], c[5]}));
  return true;
}

}  // namespace cistern::detail
