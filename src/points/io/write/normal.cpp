#include "points/io/write/normal.hpp"

#include <algorithm>
#include <cmath>

#include "points/symmetric3.hpp"

namespace cistern::io {
namespace {

/// The projector onto the eigenvectors of the smallest eigenvalue.
detail::Symmetric3 normal_space(const detail::Symmetric3& m, const detail::Eigenvalues& values) {
  // Raised eigenvalues were equal until the covariance was rounded to float32.
  const double tie = 1e-5 * values.large;
  const double to_large = values.large - values.small;
  const double to_middle = values.middle - values.small;
  if (!(to_large > tie)) return {1, 0, 0, 1, 0, 1};
  const detail::Symmetric3 across = affine(m, -1 / to_large, values.large / to_large);
  if (to_middle <= tie) return across;
  return product(across, affine(m, -1 / to_middle, values.middle / to_middle));
}

/// A column of the projector is the projection of an axis, and its diagonal term the squared cosine
/// of the angle between the two.
std::array<double, 3> projected_axis(const detail::Symmetric3& p) {
  constexpr double kWithin60Degrees = 0.25;
  if (p.zz >= kWithin60Degrees) return {p.xz, p.yz, p.zz};
  if (p.xx >= kWithin60Degrees) return {p.xx, p.xy, p.xz};
  return {p.xy, p.yy, p.yz};
}

}  // namespace

Normal normal_of(const Voxel& voxel) {
  const auto& [xx, xy, xz, yy, yz, zz] = voxel.covariance;
  const detail::Symmetric3 covariance{xx, xy, xz, yy, yz, zz};
  const detail::Eigenvalues values = eigenvalues(covariance);
  const auto [x, y, z] = projected_axis(normal_space(covariance, values));
  const double length = std::sqrt(x * x + y * y + z * z);
  const auto unit = [length](double term) { return static_cast<float>(term / length); };
  const double trace = covariance.xx + covariance.yy + covariance.zz;
  return {{unit(x), unit(y), unit(z)},
          trace > 0 ? static_cast<float>(std::max(values.small, 0.0) / trace) : 0.0F};
}

}  // namespace cistern::io
