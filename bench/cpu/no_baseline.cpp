#include "cpu/baseline.hpp"

namespace cistern::bench {

std::function<void()> pcl_baseline(const Points& /*points*/, const HostGrid& /*expected*/) {
  return nullptr;
}

}  // namespace cistern::bench
