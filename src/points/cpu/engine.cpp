#include "points/build_engine.hpp"

namespace cistern::detail {

std::unique_ptr<BuildEngine> make_cpu_engine(const Pool& /*pool*/,
                                             const VoxelGridOptions& /*options*/) {
  throw Unavailable("build: this build has no CPU engine");
}

HostGrid download_cpu_grid(const GridStorage& /*grid*/, StreamRef /*stream*/) {
  throw Unavailable("download: this build has no CPU engine");
}

}  // namespace cistern::detail
