// Stands in for the CUDA grid in a build without CUDA, where no GPU `Device` can exist.

#include "points/build_engine.hpp"

namespace cistern::detail {

std::unique_ptr<BuildEngine> make_cuda_engine(const Pool& /*pool*/,
                                              const VoxelGridOptions& /*options*/) {
  throw Unavailable("build: this build has no CUDA backend");
}

HostGrid download_cuda_grid(const GridStorage& /*grid*/, StreamRef /*stream*/) {
  throw Unavailable("download: this build has no CUDA backend");
}

}  // namespace cistern::detail
