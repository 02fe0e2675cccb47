// Stands in for the kernel in a build without CUDA, where its test skips.

#include "cistern/core/error.hpp"
#include "points/map/own_kernel.hpp"

namespace cistern::test {

void launch(const CountAround& /*work*/, std::uint32_t /*count*/, StreamRef /*stream*/) {
  throw Unavailable("launch: this build has no CUDA backend");
}

}  // namespace cistern::test
