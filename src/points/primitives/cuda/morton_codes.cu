#include "points/primitives/cuda/blocks.cuh"
#include "points/primitives/cuda/primitives.hpp"
#include "points/primitives/morton_job.hpp"

namespace cistern::detail {
namespace {

using namespace primitive;

__global__ void __launch_bounds__(kBlockThreads) encode_points(MortonJob job) {
  const std::size_t in_use = job.points_in_use();
  bool inside = true;
  for (std::size_t point = thread_index(); point < job.source.count; point += thread_count()) {
    if (!job.encode(point, point < in_use)) inside = false;
  }
  // The fault lies across the bus, so one thread speaks for its block.
  const bool all_inside = __syncthreads_and(inside) != 0;
  if (threadIdx.x == 0) job.finish(all_inside);
}

}  // namespace

void CudaPrimitives::morton_codes(const MortonJob& job, StreamRef stream) const {
  const cuda::DeviceScope scope(stream.device());
  cuda::launch(encode_points, looping_blocks_for(job.source.count), kBlockThreads, stream, job);
}

}  // namespace cistern::detail
