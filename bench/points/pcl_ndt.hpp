#pragma once

#include <functional>

#include "cistern/points/pose.hpp"
#include "support/workloads.hpp"

namespace cistern::bench {

/// Work that aligns `scan` to `map` from the identity with `pcl::NormalDistributionsTransform`, or
/// no function in a build without PCL. Its grid is built beforehand.
std::function<Pose()> pcl_ndt(const Points& map, const Points& scan, double leaf);

}  // namespace cistern::bench
