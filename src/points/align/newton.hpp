#pragma once

#include "points/align/terms.hpp"

namespace cistern::detail::align {

using Matrix6 = std::array<double, 21>;  ///< Symmetric, as in `Sums`.

/// `a * sums[Convex...] + b * sums[Concave...]`
CISTERN_HOST_DEVICE Matrix6 blend(const Sums& sums, double a, double b) {
  Matrix6 m;
  for (std::size_t i = 0; i < m.size(); ++i) m[i] = a * sums[Convex + i] + b * sums[Concave + i];
  return m;
}

/// Replaces `x` with the solution of `m y = x`. False unless `m` is positive definite.
CISTERN_HOST_DEVICE bool solve(Matrix6 m, Twist& x) {
  // Every loop has constant bounds, so that a GPU keeps all of this in registers.
  std::array<double, 6> inverse_pivot;
  bool definite = true;
  for (std::size_t k = 0; k < 6; ++k) {
    definite &= m[upper(k, k)] > 0;
    inverse_pivot[k] = 1.0 / m[upper(k, k)];
    for (std::size_t i = 0; i < 6; ++i) {
      if (i <= k) continue;
      const double factor = m[upper(k, i)] * inverse_pivot[k];
      for (std::size_t j = 0; j < 6; ++j) {
        if (j >= i) m[upper(i, j)] -= factor * m[upper(k, j)];
      }
      x[i] -= factor * x[k];
    }
  }
  for (std::size_t back = 0; back < 6; ++back) {
    const std::size_t k = 5 - back;
    for (std::size_t j = 0; j < 6; ++j) {
      if (j > k) x[k] -= m[upper(k, j)] * x[j];
    }
    x[k] *= inverse_pivot[k];
  }
  return definite;
}

/// A way to go from a pose.
struct Step {
  Twist twist;
  double length;  ///< About how far it moves the points, in leaves.
  bool valid;
};

/// Far from a minimum the Hessian is indefinite, and a step uses only part of its concave half.
/// With none, the step is short but safe. The first valid one is taken.
inline constexpr std::size_t kBlends = 4;

CISTERN_HOST_DEVICE Step step_for(const Sums& sums, std::size_t which) {
  const double share = std::array<double, kBlends>{0.97, 0.8, 0.5, 0.0}[which];
  Matrix6 m = blend(sums, 1.0, -share);
  const double reach2 = sums[Reach] / sums[Matched];
  const double damping =
      1e-6 * (sums[Convex + upper(0, 0)] + sums[Convex + upper(1, 1)] + sums[Convex + upper(2, 2)]);
  Step step;
  for (std::size_t i = 0; i < 6; ++i) {
    m[upper(i, i)] += i < 3 ? damping : damping * (reach2 + 1);
    step.twist[i] = -sums[Gradient + i];
  }
  step.valid = solve(m, step.twist);
  const Twist& t = step.twist;
  step.length = std::sqrt(t[0] * t[0] + t[1] * t[1] + t[2] * t[2] +
                          reach2 * (t[3] * t[3] + t[4] * t[4] + t[5] * t[5]));
  step.valid &= step.length < (which + 1 < kBlends ? 1.0 : HUGE_VAL);
  return step;
}

}  // namespace cistern::detail::align
