#include "support/reference_grid.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace cistern::test {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;
using Index = std::array<std::int32_t, 3>;
using Solver = Eigen::SelfAdjointEigenSolver<Matrix3d>;

template <class Real>
Matrix3d to_matrix(const std::array<Real, 6>& m) {
  return (Matrix3d() << m[0], m[1], m[2], m[1], m[3], m[4], m[2], m[4], m[5]).finished();
}

std::optional<Index> index_of(const std::array<double, 3>& point, double leaf) {
  Index index{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double cell = std::floor(point[axis] * (1.0 / leaf));
    if (!std::isfinite(cell) || cell < INT32_MIN || cell > INT32_MAX) return std::nullopt;
    index[axis] = static_cast<std::int32_t>(cell);
  }
  return index;
}

std::optional<ReferenceVoxel> describe(const Index& index, const std::vector<Vector3d>& points,
                                       const VoxelGridOptions& options) {
  const auto count = static_cast<double>(points.size());
  Vector3d shift = Vector3d::Zero();  // From the first point, so that far voxels lose no digits.
  for (const Vector3d& point : points) shift += (point - points[0]) / count;
  Matrix3d scatter = Matrix3d::Zero();
  for (const Vector3d& point : points) {
    const Vector3d offset = point - points[0] - shift;
    scatter += offset * offset.transpose();
  }
  const Solver solver(scatter / std::max(count - 1.0, 1.0));
  const double largest = solver.eigenvalues()[2];
  const double spread = std::sqrt(largest) / (1e-5 * options.leaf);
  if (spread < 0.9) return std::nullopt;

  const Vector3d raised = solver.eigenvalues().cwiseMax(options.min_eigenvalue_ratio * largest);
  const Matrix3d c =
      solver.eigenvectors() * raised.asDiagonal() * solver.eigenvectors().transpose();
  const Vector3d mean = points[0] + shift;
  return ReferenceVoxel{index,
                        static_cast<std::uint32_t>(points.size()),
                        {mean[0], mean[1], mean[2]},
                        {c(0, 0), c(0, 1), c(0, 2), c(1, 1), c(1, 2), c(2, 2)},
                        spread < 1.1};
}

/// The first way in which `voxel` misses `expected`, or null.
const char* difference(const Voxel& voxel, const ReferenceVoxel& expected, double leaf) {
  const auto within = [](const auto& error, double limit) {
    return (error.array().abs() <= limit).all();
  };
  const Matrix3d covariance = to_matrix(voxel.covariance);
  const Matrix3d wanted = to_matrix(expected.covariance);
  const double sigma = std::sqrt(Solver(wanted).eigenvalues()[2]);
  const Vector3d mean_error = Vector3d(voxel.mean.data()) - Vector3d(expected.mean.data());
  const Matrix3d unit = to_matrix(voxel.inverse_covariance) * covariance;
  if (voxel.count != expected.count) return "count";
  if (!within(mean_error, 2e-6 * leaf)) return "mean";
  if (!within(covariance - wanted, 1e-5 * leaf * sigma)) return "covariance";
  if (!within(unit - Matrix3d::Identity(), 1e-3)) return "inverse";
  return nullptr;
}

testing::Message print(const GridSummary& s) {
  return testing::Message() << s.points << " points, " << s.skipped << " skipped, " << s.occupied
                            << " occupied, " << s.sparse << " sparse, " << s.voxels << " kept, "
                            << testing::PrintToString(s.min) << testing::PrintToString(s.max);
}

}  // namespace

ReferenceGrid reference_grid(const Points<double>& points, const VoxelGridOptions& options) {
  ReferenceGrid grid;
  GridSummary& summary = grid.summary;
  summary.points = points.size();
  std::map<Index, std::vector<Vector3d>> cells;
  for (const std::array<double, 3>& point : points) {
    const std::optional<Index> index = index_of(point, options.leaf);
    if (!index) {
      ++summary.skipped;
      continue;
    }
    if (cells.empty()) summary.min = summary.max = point;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      summary.min[axis] = std::min(summary.min[axis], point[axis]);
      summary.max[axis] = std::max(summary.max[axis], point[axis]);
    }
    cells[*index].emplace_back(point.data());
  }
  summary.occupied = cells.size();
  for (const auto& [index, members] : cells) {
    if (members.size() < options.min_points) {
      ++summary.sparse;
    } else if (const std::optional<ReferenceVoxel> voxel = describe(index, members, options)) {
      grid.voxels.push_back(*voxel);
    }
  }
  summary.voxels = grid.voxels.size();
  return grid;
}

testing::AssertionResult matches(std::span<const Voxel> voxels,
                                 std::span<const ReferenceVoxel> expected, double leaf) {
  std::size_t next = 0;
  for (const ReferenceVoxel& wanted : expected) {
    const char* fault = wanted.optional ? nullptr : "place or presence";
    if (next < voxels.size() && voxels[next].index == wanted.index) {
      fault = difference(voxels[next++], wanted, leaf);
    }
    if (fault != nullptr) {
      return testing::AssertionFailure()
             << "wrong " << fault << " of voxel " << testing::PrintToString(wanted.index);
    }
  }
  if (next == voxels.size()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "unexpected voxel " << testing::PrintToString(voxels[next].index);
}

testing::AssertionResult matches(const HostGrid& grid, const ReferenceGrid& expected, double leaf) {
  GridSummary wanted = expected.summary;
  wanted.voxels = grid.voxels().size();  // Optional voxels make the exact number free.
  if (grid.summary() != wanted) {
    return testing::AssertionFailure() << print(grid.summary()) << "\nexpected " << print(wanted);
  }
  return matches(grid.voxels(), expected.voxels, leaf);
}

testing::AssertionResult identical(const HostGrid& a, const HostGrid& b) {
  const auto same_bytes = [](auto x, auto y) {
    return std::ranges::equal(std::as_bytes(x), std::as_bytes(y));
  };
  if (!same_bytes(std::span(&a.summary(), 1), std::span(&b.summary(), 1))) {
    return testing::AssertionFailure() << print(a.summary()) << "\nagainst " << print(b.summary());
  }
  if (same_bytes(a.voxels(), b.voxels())) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the voxels differ";
}

}  // namespace cistern::test
