#include <algorithm>

#include "core/cuda/launch.cuh"
#include "points/lookup_job.hpp"

namespace cistern::detail {
namespace cuda {
namespace {

constexpr unsigned kThreads = 256;
constexpr std::size_t kMostBlocks = 1 << 16;

struct ClaimAtomically {
  __device__ bool operator()(std::int32_t& slot, std::int32_t voxel) const {
    return atomicCAS(&slot, GridView::kNone, voxel) == GridView::kNone;
  }
};

__global__ void enter_voxels(IndexJob job) {
  const std::size_t place = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (place < *job.count) job.enter(static_cast<std::uint32_t>(place), ClaimAtomically());
}

template <int Neighbours>
__global__ void find_voxels(LookupJob job) {
  job.neighbours = Neighbours;  // As a constant, it spares the divisions.
  for (std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
       i < job.points.count * Neighbours; i += std::size_t{gridDim.x} * kThreads) {
    job.found[i] =
        job.find(job.points.wide_point(i / Neighbours), static_cast<int>(i % Neighbours));
  }
}

}  // namespace
}  // namespace cuda

void index_on_cuda(const IndexJob& job, StreamRef stream) {
  using namespace cuda;
  const DeviceScope scope(stream.device());
  launch(enter_voxels, blocks_for(job.room + 1, kThreads), kThreads, stream, job);
}

void look_up_on_cuda(const LookupJob& job, StreamRef stream) {
  using namespace cuda;
  const DeviceScope scope(stream.device());
  const auto kernel = job.neighbours == 1   ? find_voxels<1>
                      : job.neighbours == 7 ? find_voxels<7>
                                            : find_voxels<27>;
  launch(kernel, std::min(blocks_for(job.points.count * job.neighbours, kThreads), kMostBlocks),
         kThreads, stream, job);
}

}  // namespace cistern::detail
