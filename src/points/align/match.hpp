#pragma once

#include "points/align/landing.hpp"

namespace cistern::detail::align {

/// A point and one voxel near it.
template <class Real>
struct PairOf {
  CISTERN_HOST_DEVICE void set(const VectorOf<Real>& offset, const SymmetricOf<Real>& of_voxel,
                               float sharpness) {
    inverse = of_voxel;
    slope = times(inverse, offset);
    exponent = 0.5F * sharpness * dot(offset, slope);
  }

  SymmetricOf<Real> inverse;
  VectorOf<Real> slope;
  Real exponent;
};

/// A point's sums over its voxels, as derivatives by its own position. See `Term`.
template <class Real>
struct MatchOf {
  /// `w` is the point's weight times the `falloff` of the pair's exponent.
  CISTERN_HOST_DEVICE void add(const PairOf<Real>& pair, Real w, float sharpness) {
    const auto& [inverse, slope, exponent] = pair;
    score += w;
    for (std::size_t i = 0; i < 3; ++i) gradient[i] += w * slope[i];
    for (std::size_t i = 0; i < 6; ++i) convex[i] += w * inverse[i];
    const auto [x, y, z] = slope;
    const VectorOf<Real> pull = {sharpness * w * x, sharpness * w * y, sharpness * w * z};
    const SymmetricOf<Real> outer = {pull[0] * x, pull[0] * y, pull[0] * z,
                                     pull[1] * y, pull[1] * z, pull[2] * z};
    for (std::size_t i = 0; i < 6; ++i) concave[i] += outer[i];
  }

  Real used{};
  Real matched{};
  VectorOf<Real> arm{};
  Real score{};
  VectorOf<Real> gradient{};
  SymmetricOf<Real> convex{};
  SymmetricOf<Real> concave{};
};

using Match = MatchOf<float>;

/// Whether a point lies within the spread of its nearest voxel, and which way that voxel holds it.
CISTERN_HOST_DEVICE Match judge(const Level& level, const Landing& point) {
  // In metres. A coarse voxel of a corner or a tree is so thick that any point is within its
  // spread.
  constexpr double kSensorNoise = 0.02;
  constexpr double kMostDepth = 0.45;
  if (point.near == nullptr) return {point.used};
  float least = HUGE_VALF;
  std::uint32_t best = point.near->entries[0];
  for (std::uint32_t k = 0; k < point.near->count; ++k) {
    const std::uint32_t entry = point.near->entries[k];
    const Gaussian& voxel = level.unblurred[entry / 8];
    const Vector offset = point.offset_from(voxel, entry);
    const float m = dot(offset, times(voxel.inverse, offset));
    best = m < least ? entry : best;
    least = m < least ? m : least;
  }
  const Gaussian& voxel = level.unblurred[best / 8];
  // Each squaring brings this nearer to the projection onto the voxel's normal. Only a flat voxel
  // has one: a lone ring of a sensor, or a bush, says nothing of where a surface holds the scan.
  Symmetric across = voxel.inverse;
  for (float& term : across) term *= voxel.least_variance;
  across = squared(across);
  bool flat = across[0] + across[3] + across[5] < 1.3F;
  across = squared(across);
  // Nor does a point that lies beside the surface, and not before or behind it.
  const Vector offset = point.offset_from(voxel, best);
  const float depth2 = dot(offset, times(across, offset));
  flat &= least - depth2 / voxel.least_variance < 9;

  Match match = {point.used, point.weight, point.arm};
  for (std::size_t i = 0; i < 6; ++i) match.convex[i] = flat ? point.weight * across[i] : 0;
  // Within three deviations, with room for the noise of a sensor where the voxel is thinner.
  const auto noise = static_cast<float>(kSensorNoise * level.inverse_leaf);
  const auto most_depth = static_cast<float>(kMostDepth * level.inverse_leaf);
  if (least * voxel.least_variance < 9 * (voxel.least_variance + noise * noise) &&
      depth2 < most_depth * most_depth) {
    match.score = point.weight;
    match.concave = match.convex;
  }
  return match;
}

}  // namespace cistern::detail::align
