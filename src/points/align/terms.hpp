#pragma once

#include "points/align/match.hpp"

// What one point adds to the sums of a pass over the scan.

namespace cistern::detail::align {

/// Places in the sums. A matrix is the 21 terms of a 6 x 6 upper triangle, by rows. Derivatives are
/// those of `-sum(w) / sharpness`, where `w = exp(-sharpness * m / 2)`, by a `Twist` in leaves.
enum Term : std::uint8_t {
  Score = 0,    ///< The sum of w.
  Used = 1,     ///< Points.
  Matched = 2,  ///< Those with a voxel near.
  Reach = 3,    ///< Their square distances from the pivot.
  Gradient = 4,
  Convex = 10,   ///< The Hessian is this matrix, which is never indefinite,
  Concave = 31,  ///< less this one.
  Terms = 52,

  // A pass that judges weighs `Matched` and `Reach` too, and has these instead.
  Fitting = Score,     ///< Points within the spread of a voxel.
  Expected = Convex,   ///< How well the matched points would hold each motion, if all fitted.
  Attained = Concave,  ///< How well the fitting ones do.
};

using Sums = std::array<double, Terms>;

CISTERN_HOST_DEVICE constexpr std::size_t upper(std::size_t row, std::size_t column) {
  return row * (11 - row) / 2 + column;
}

/// Calls `put(first + i, value)` for the terms of J' m J, where J is how a twist moves the point,
/// with `turn` taken from the block of the turns.
template <class Real, class Put>
CISTERN_HOST_DEVICE void put_matrix(std::size_t first, const SymmetricOf<Real>& m,
                                    const VectorOf<Real>& arm, const SymmetricOf<Real>& turn,
                                    Put& put) {
  const VectorOf<Real> x = cross(arm, {m[0], m[1], m[2]});
  const VectorOf<Real> y = cross(arm, {m[1], m[3], m[4]});
  const VectorOf<Real> z = cross(arm, {m[2], m[4], m[5]});
  const VectorOf<Real> rx = cross(arm, {x[0], y[0], z[0]});
  const VectorOf<Real> ry = cross(arm, {x[1], y[1], z[1]});
  const VectorOf<Real> rz = cross(arm, {x[2], y[2], z[2]});
  const std::array<Real, 21> terms = {m[0],
                                      m[1],
                                      m[2],
                                      x[0],
                                      x[1],
                                      x[2],
                                      m[3],
                                      m[4],
                                      y[0],
                                      y[1],
                                      y[2],
                                      m[5],
                                      z[0],
                                      z[1],
                                      z[2],
                                      rx[0] - turn[0],
                                      rx[1] - turn[1],
                                      rx[2] - turn[2],
                                      ry[1] - turn[3],
                                      ry[2] - turn[4],
                                      rz[2] - turn[5]};
  for (std::size_t i = 0; i < terms.size(); ++i) put(first + i, terms[i]);
}

/// Calls `put(term, value)` for every term.
template <class Real, class Put>
CISTERN_HOST_DEVICE void put_terms(const MatchOf<Real>& match, Put& put) {
  const VectorOf<Real>& a = match.arm;
  const VectorOf<Real>& g = match.gradient;
  put(Score, match.score);
  put(Used, match.used);
  put(Matched, match.matched);
  put(Reach, match.matched * dot(a, a));
  const VectorOf<Real> torque = cross(a, g);
  for (std::size_t i = 0; i < 3; ++i) put(Gradient + i, g[i]);
  for (std::size_t i = 0; i < 3; ++i) put(Gradient + 3 + i, torque[i]);
  // A turning point follows an arc, which adds this to the Hessian.
  const Real along = dot(g, a);
  const SymmetricOf<Real> arc = {
      g[0] * a[0] - along, 0.5F * (g[0] * a[1] + g[1] * a[0]), 0.5F * (g[0] * a[2] + g[2] * a[0]),
      g[1] * a[1] - along, 0.5F * (g[1] * a[2] + g[2] * a[1]), g[2] * a[2] - along};
  put_matrix(Convex, match.convex, a, {}, put);
  put_matrix(Concave, match.concave, a, arc, put);
}

}  // namespace cistern::detail::align
