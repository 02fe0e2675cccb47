#pragma once

#include <cstdint>

#include "cistern/points/index_rule.hpp"
#include "cistern/points/voxel_grid_options.hpp"
#include "points/quantize.hpp"
#include "points/range.hpp"
#include "points/voxel_sums.hpp"

namespace cistern::detail {

/// The options in the form that kernels use.
struct GridRules : IndexRule {
  explicit GridRules(const VoxelGridOptions& options)
      : IndexRule(options.leaf, options.convention),
        leaf(options.leaf),
        min_eigenvalue_ratio(options.min_eigenvalue_ratio),
        min_points(options.min_points),
        convention(options.convention),
        range(options.min_range, options.max_range) {
    const double quanta_per_unit = kQuantaPerLeaf / leaf;
    if (convention == Convention::Autoware) scatter_shift = quanta_per_unit * quanta_per_unit;
  }

  /// A voxel with fewer points has no sum that wraps.
  CISTERN_HOST_DEVICE std::uint64_t points_before_wrap() const {
    return in_float ? 0 : kPointsBeforeWrap;
  }

  double leaf;
  double min_eigenvalue_ratio;
  std::uint32_t min_points;
  Convention convention;
  Range range;
  double scatter_shift = 0;  ///< Added to the diagonal of the scatter, in square quanta.
};

}  // namespace cistern::detail
