#include "points/cpu/plain_grid.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "points/finalize.hpp"

namespace cistern::test {
namespace {

using SumsByIndex = std::map<std::array<std::int32_t, 3>, detail::VoxelSums>;

SumsByIndex sum_points(const Points<double>& points, double inverse_leaf, GridSummary& summary) {
  SumsByIndex cells;
  for (const std::array<double, 3>& point : points) {
    if (!std::ranges::all_of(point,
                             [&](double v) { return detail::has_index(v * inverse_leaf); })) {
      ++summary.skipped;
      continue;
    }
    std::array<detail::Quantized, 3> q{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double value = point[axis] + 0.0;
      q[axis] = detail::quantize(value * inverse_leaf);
      summary.min[axis] = cells.empty() ? value : std::min(summary.min[axis], value);
      summary.max[axis] = cells.empty() ? value : std::max(summary.max[axis], value);
    }
    cells[{q[0].index, q[1].index, q[2].index}].add(q[0].offset, q[1].offset, q[2].offset);
  }
  return cells;
}

}  // namespace

HostGrid plain_grid(const Points<double>& points, const VoxelGridOptions& options,
                    std::size_t repeats) {
  const detail::GridRules rules(options);
  GridSummary summary;
  std::vector<Voxel> kept;
  for (const auto& [index, once] : sum_points(points, rules.inverse_leaf, summary)) {
    detail::VoxelSums sums;
    for (std::size_t i = 0; i < repeats; ++i) sums.add(once);
    ++summary.occupied;
    Voxel voxel{};
    if (sums.count < options.min_points) {
      ++summary.sparse;
    } else if (detail::finalize(index, to_moments(sums), rules, voxel)) {
      kept.push_back(voxel);
    }
  }
  summary.points = points.size() * repeats;
  summary.skipped *= repeats;
  summary.voxels = kept.size();
  Buffer<Voxel> voxels(Location::host(), kept.size());
  std::ranges::copy(kept, voxels.data());
  return {summary, std::move(voxels)};
}

}  // namespace cistern::test
