#include "points/pcl_ndt.hpp"

namespace cistern::bench {

std::function<Pose()> pcl_ndt(const Points& /*map*/, const Points& /*scan*/, double /*leaf*/) {
  return {};
}

}  // namespace cistern::bench
