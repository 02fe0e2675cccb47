#include "cistern/points/voxel_grid_options.hpp"

#include "cistern/core/error.hpp"
#include "points/range.hpp"

namespace cistern {
namespace {

void require_range(const char* setting, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw InvalidArgument(setting, " is ", value, "; it must lie between ", low, " and ", high);
  }
}

}  // namespace

std::string_view name(Convention convention) {
  switch (convention) {
    case Convention::Cistern: return "cistern";
    case Convention::Pcl: return "pcl";
    case Convention::Autoware: return "autoware";
  }
  throw InvalidArgument("convention is ", static_cast<int>(convention), ", which names none");
}

void validate(const VoxelGridOptions& options) {
  // Past these, covariances and their inverses would leave the range or the precision of float32.
  require_range("leaf", options.leaf, 1e-6, 1e6);
  require_range("min_eigenvalue_ratio", options.min_eigenvalue_ratio, 1e-4, 1.0);
  require_range("threads", options.threads, 0, 1024);
  if (options.min_points == 0) throw InvalidArgument("min_points is 0; it must be at least 1");
  name(options.convention);
  detail::validate_range(options.min_range, options.max_range);
}

}  // namespace cistern
