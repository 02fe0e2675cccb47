// Threads share out the points rather than the segments, so that the work is even whether there
// is one segment or a million. Integer sums make the order of their additions immaterial.

#include "cistern/points/detect_segments.hpp"
#include "points/primitives/cuda/merge_sums.cuh"
#include "points/primitives/cuda/primitives.hpp"
#include "points/primitives/cuda/select.cuh"
#include "points/primitives/statistics_job.hpp"

namespace cistern::detail {
namespace {

using namespace primitive;

constexpr std::size_t kPointsPerThread = 8;

/// Each is set by one kernel and read only by later ones, so all threads of a kernel agree on it.
struct Flaws {
  bool broken_run;
  bool stray_point;
};

__global__ void __launch_bounds__(kBlockThreads)
    prepare_segments(StatisticsJob job, VoxelSums* sums, Flaws* flaws) {
  const std::size_t segments = job.segments();
  for (std::size_t segment = thread_index(); segment < segments; segment += thread_count()) {
    if (!job.is_run(segment)) flaws->broken_run = true;
    if (job.has_min_points(segment)) sums[segment] = {};
  }
}

/// Requires that one of the segments holds `position`.
__device__ std::size_t segment_at(const StatisticsJob& job, std::size_t position) {
  std::size_t low = 0;
  std::size_t high = job.segments();
  while (high - low > 1) {
    const std::size_t middle = (low + high) / 2;
    if (job.starts[middle] <= position) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Whether the points of every thread in the warp lie in one and the same segment.
__device__ bool warp_shares_segment(std::size_t only_segment) {
  const cuda::Warp warp = cuda::this_warp();
  const std::size_t of_first_lane = warp.shfl(only_segment, 0);
  return warp.all(only_segment == of_first_lane && only_segment != kNoSegment) != 0;
}

__global__ void __launch_bounds__(kBlockThreads)
    sum_points(StatisticsJob job, VoxelSums* sums, Flaws* flaws) {
  if (flaws->broken_run || job.segments() == 0) return;
  const std::size_t first = job.starts[0] + thread_index() * kPointsPerThread;
  const std::size_t end =
      std::min<std::size_t>(first + kPointsPerThread, job.starts[job.segments()]);
  std::size_t segment = first < end ? segment_at(job, first) : 0;
  const bool in_one_segment = first < end && end <= job.starts[segment + 1];
  // Such a warp merges first, which spares a long segment most of its atomic additions.
  const bool shared = warp_shares_segment(in_one_segment ? segment : kNoSegment);

  for (std::size_t position = first; position < end; ++segment) {
    const std::size_t stop = std::min<std::size_t>(end, job.starts[segment + 1]);
    VoxelSums part;
    if (!job.add_points(segment, position, stop, part)) flaws->stray_point = true;
    if (shared) merge_over_warp(part);
    if (job.has_min_points(segment) && (!shared || threadIdx.x % cuda::kWarpSize == 0)) {
      merge_atomically(sums[segment], part);
    }
    position = stop;
  }
}

struct KeptVoxels {
  StatisticsJob job;
  const VoxelSums* sums;
  const Flaws* flaws;

  __device__ bool consistent() const { return !flaws->broken_run && !flaws->stray_point; }
  __device__ std::size_t size() const { return consistent() ? job.segments() : 0; }

  __device__ bool chosen(std::size_t segment) const {
    Voxel unused;  // The compiler drops the work that only fills it.
    return job.has_min_points(segment) && job.describe(segment, sums[segment], unused);
  }

  __device__ void place(std::size_t segment, bool kept, std::size_t earlier) const {
    Voxel voxel;
    if (kept && job.describe(segment, sums[segment], voxel)) job.place(voxel, earlier);
  }

  __device__ void finish(std::size_t kept) const { job.finish(kept, consistent()); }
};

}  // namespace

std::size_t CudaPrimitives::statistics_scratch_bytes(std::size_t max_segments) const {
  return Scratch::bytes_for<VoxelSums>(max_segments) + Scratch::bytes_for<Flaws>(1) +
         kSelectScratchBytes;
}

void CudaPrimitives::segment_statistics(const StatisticsJob& job, Scratch scratch,
                                        StreamRef stream) const {
  const cuda::DeviceScope scope(stream.device());
  auto* sums = scratch.take<VoxelSums>(job.segment_limit);
  auto* flaws = scratch.take<Flaws>(1);
  const std::size_t summing_threads = cuda::blocks_for(job.index_count, kPointsPerThread);
  clear(flaws, stream);
  cuda::launch(prepare_segments, looping_blocks_for(job.segment_limit), kBlockThreads, stream, job,
               sums, flaws);
  cuda::launch(sum_points, blocks_for(summing_threads), kBlockThreads, stream, job, sums, flaws);
  select_in_order(KeptVoxels{job, sums, flaws}, job.segment_limit, scratch, stream);
}

}  // namespace cistern::detail
