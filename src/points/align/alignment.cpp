#include "points/align/alignment.hpp"

namespace cistern {
namespace detail::align {
namespace {

constexpr double kLeastOverlap = 0.1;

using Dense6 = std::array<std::array<double, 6>, 6>;

/// The largest `t` up to 1 for which `a - t * b` is positive definite.
double least_ratio(const Matrix6& a, const Matrix6& b) {
  double low = 0;
  for (double step = 0.5; step > 1e-5; step /= 2) {
    Matrix6 m;
    for (std::size_t i = 0; i < m.size(); ++i) m[i] = a[i] - (low + step) * b[i];
    if (Twist unused{}; solve(m, unused)) low += step;
  }
  return low;
}

/// With the identity for all that concerns turns.
Matrix6 shifts_of(Matrix6 m) {
  for (std::size_t column = 3; column < 6; ++column) {
    for (std::size_t row = 0; row <= column; ++row) m[upper(row, column)] = row == column ? 1 : 0;
  }
  return m;
}

/// `arm` leads from the sensor to the pivot, in leaves.
std::array<double, 36> hessian_about_sensor(const Sums& sums, const Level& level,
                                            const Point& arm) {
  const Matrix6 own = blend(sums, 1, -1);
  // A turn about the sensor is that turn about the pivot, and a shift of the pivot.
  const auto [x, y, z] = arm;
  const Dense6 t = {{{1, 0, 0, 0, z, -y},
                     {0, 1, 0, -z, 0, x},
                     {0, 0, 1, y, -x, 0},
                     {0, 0, 0, 1, 0, 0},
                     {0, 0, 0, 0, 1, 0},
                     {0, 0, 0, 0, 0, 1}}};
  const double* g = &sums[Gradient];
  const double scale = level.height * level.sharpness / sums[Used];
  std::array<double, 36> hessian{};
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = i; j < 6; ++j) {
      double sum = 0;
      for (std::size_t k = 0; k < 36; ++k) {
        sum +=
            t[k / 6][i] * own[upper(std::min(k / 6, k % 6), std::max(k / 6, k % 6))] * t[k % 6][j];
      }
      if (i >= 3) sum += 0.5 * (g[i - 3] * arm[j - 3] + g[j - 3] * arm[i - 3]);
      if (i >= 3 && i == j) sum -= g[0] * x + g[1] * y + g[2] * z;
      sum *= scale * (i < 3 ? level.inverse_leaf : 1) * (j < 3 ? level.inverse_leaf : 1);
      hessian[6 * i + j] = hessian[6 * j + i] = sum;
    }
  }
  return hessian;
}

}  // namespace

Alignment conclude(const Outcome& outcome, const Level& finest, const AlignOptions& options) {
  Alignment result = {.iterations = outcome.iterations};
  Point arm{};
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) {
      result.pose.matrix[4 * i + j] = outcome.pose.rotation[3 * i + j];
      arm[i] += outcome.pose.rotation[3 * i + j] * outcome.pivot[j];
    }
    result.pose.matrix[4 * i + 3] = outcome.pose.pivot[i] - arm[i];
    arm[i] *= finest.inverse_leaf;
  }
  const Sums& scored = outcome.scored;
  result.points = static_cast<std::uint64_t>(scored[Used]);
  if (scored[Matched] > 0) {
    result.score = finest.height * scored[Score] / scored[Used];
    result.hessian = hessian_about_sensor(scored, finest, arm);
    result.overlap = scored[Matched] / scored[Used];
  }

  const Sums& judged = outcome.judged;
  const double fitting = judged[Matched] > 0 ? judged[Fitting] / judged[Matched] : 0;
  // On a road, the ground fits at any pose along it, so the shift that fits worst counts as much.
  // Turns are left out: a few far points rule them, which a moving sensor has smeared.
  result.fit = std::sqrt(
      fitting * least_ratio(shifts_of(blend(judged, 0, 1)), shifts_of(blend(judged, 1, 0))));
  Matrix6 whole{};
  for (std::size_t i = 0; i < 6; ++i) whole[upper(i, i)] = judged[i < 3 ? Matched : Reach];
  result.support = least_ratio(blend(judged, 0, 1), whole);

  result.status = [&] {
    if (result.points == 0) return AlignStatus::EmptyScan;
    if (result.overlap < kLeastOverlap) return AlignStatus::NoOverlap;
    if (outcome.out_of_iterations != 0) return AlignStatus::IterationLimit;
    const bool held = result.support >= options.min_support;
    if (!held && fitting >= options.min_fit) return AlignStatus::Unconstrained;
    return held && result.fit >= options.min_fit ? AlignStatus::Converged : AlignStatus::PoorFit;
  }();
  result.converged = result.status == AlignStatus::Converged;
  return result;
}

}  // namespace detail::align

namespace {

struct StatusWords {
  std::string_view name;
  std::string_view explanation;
};

constexpr std::array<StatusWords, 7> kStatusWords = {{
    {"converged", "the scan fits the map"},
    {"empty_map", "the map's grid is empty, as no voxel is kept; raise the leaf"},
    {"empty_scan",
     "the scan is empty: it has no point that is finite, in range and off its sensor"},
    {"no_overlap",
     "there is no overlap: under a tenth of the scan lies near the map's voxels; give a nearer "
     "guess"},
    {"poor_fit",
     "the scan fits the map too poorly at the best pose found; give a nearer guess, "
     "or a smaller leaf if it is over 3 m"},
    {"unconstrained",
     "too few surfaces hold the scan, so it can slide or turn, as on a plane or in a tunnel"},
    {"iteration_limit",
     "the pose was still moving at the last iteration; allow more, or give a nearer guess"},
}};

}  // namespace

std::string_view name(AlignStatus status) {
  return kStatusWords.at(static_cast<std::size_t>(status)).name;
}

std::string_view explain(AlignStatus status) {
  return kStatusWords.at(static_cast<std::size_t>(status)).explanation;
}

}  // namespace cistern
