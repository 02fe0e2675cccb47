// The blocks stay for the whole search and meet once a pass. Each then adds up all the strands and
// decides the next pass for itself, which is sooner than hearing it from one.

#include <cooperative_groups.h>

#include <algorithm>

#include "core/counting.hpp"
#include "core/cuda/launch.cuh"
#include "points/align/cuda_search.hpp"

namespace cistern::detail::align {
namespace {

/// A row for each term, with a column for each point. The spare one spreads them over the banks.
using TileTerms = std::array<std::array<float, kTilePoints + 1>, Terms>;

struct PutInColumn {
  __device__ void operator()(std::size_t term, float value) const {
    terms[term][threadIdx.x] = value;
  }

  TileTerms& terms;
};

__device__ void find_pivot(const Scan& scan, Point& pivot) {
  __shared__ PivotVote vote;
  const std::uint32_t voter = threadIdx.x % PivotVote::kVoters;
  const std::uint32_t axis = threadIdx.x / PivotVote::kVoters;
  if (axis == 0) vote.cast(scan, voter);
  if (threadIdx.x == 0) pivot = {};
  __syncthreads();
  if (axis < 3 && vote.is_median(voter, axis)) pivot[axis] = vote.points[voter][axis];
  __syncthreads();
}

__device__ Match score(const Level& level, const Landing& point) {
  if (point.near == nullptr) return {point.used};
  Match match = {point.used, 1, point.arm};
  const Neighbourhood near = *point.near;
  // With no branch, all the voxels are on their way at once. A spare entry names the map's first.
#pragma unroll
  for (std::uint32_t k = 0; k < near.entries.size(); ++k) {
    const Gaussian voxel = level.gaussians[near.entries[k] / 8];
    PairOf<float> pair;
    pair.set(point.offset_from(voxel, near.entries[k]), voxel.inverse, level.sharpness);
    match.add(pair, (k < near.count ? point.weight : 0) * falloff<std::uint32_t>(pair.exponent),
              level.sharpness);
  }
  return match;
}

__device__ void sum_strand(const Scan& scan, const Pass& pass, std::uint32_t strand, Sums& sums) {
  __shared__ TileTerms terms;
  double sum = 0;
  for (std::uint32_t tile = strand; tile < pass.sample.tiles(); tile += kStrands) {
    PutInColumn put = {terms};
    const Landing point = land(scan, pass, tile * kTilePoints + threadIdx.x);
    put_terms(pass.purpose == Purpose::Judge ? judge(pass.level, point) : score(pass.level, point),
              put);
    __syncthreads();
    if (threadIdx.x < Terms) {
      std::array<float, kLanes> lanes{};
#pragma unroll
      for (std::uint32_t k = 0; k < kTilePoints; ++k) lanes[k % kLanes] += terms[threadIdx.x][k];
      sum += (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    }
    __syncthreads();
  }
  if (threadIdx.x < Terms) sums[threadIdx.x] = sum;
}

__device__ double sum_term(const Sums* parts, std::uint32_t strands) {
  constexpr std::uint32_t kAtOnce = 32;  // Loads in flight.
  double sum = 0;
  for (std::uint32_t first = 0; first < strands; first += kAtOnce) {
    std::array<double, kAtOnce> values;
#pragma unroll
    for (std::uint32_t k = 0; k < kAtOnce; ++k) {
      values[k] = first + k < strands ? __ldcg(&parts[first + k][threadIdx.x]) : 0.0;
    }
#pragma unroll
    for (const double value : values) sum += value;
  }
  return sum;
}

__global__ void __launch_bounds__(kTilePoints)
    search_pose(const __grid_constant__ Job job, Sums* all_parts, Outcome* outcome) {
  __shared__ Search search;
  __shared__ Point pivot;
  __shared__ Sums sums;
  __shared__ std::array<Step, kBlends> steps;
  find_pivot(job.scan, pivot);
  if (threadIdx.x == 0) search.start(job, pivot);
  __syncthreads();

  double scored = 0;
  for (std::uint32_t turn = 0; search.stage() != Search::Stage::Done; turn ^= 1) {
    const Pass& pass = search.pass();
    Sums* parts = all_parts + turn * kStrands;
    for (std::uint32_t strand = blockIdx.x; strand < pass.sample.strands(); strand += gridDim.x) {
      sum_strand(job.scan, pass, strand, parts[strand]);
    }
    cooperative_groups::this_grid().sync();
    if (threadIdx.x < Terms) {
      sums[threadIdx.x] = sum_term(parts, pass.sample.strands());
      if (pass.purpose == Purpose::Measure) scored = sums[threadIdx.x];
    }
    __syncthreads();
    if (threadIdx.x < kBlends) steps[threadIdx.x] = step_for(sums, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) search.advance(job, sums, steps);
    __syncthreads();
  }

  if (blockIdx.x != 0 || threadIdx.x >= Terms) return;
  outcome->scored[threadIdx.x] = scored;
  outcome->judged[threadIdx.x] = sums[threadIdx.x];
  if (threadIdx.x == 0) search.report(*outcome);
}

}  // namespace

void search_on_cuda(const Job& job, Sums* parts, Outcome* outcome, StreamRef stream) {
  const cuda::DeviceScope scope(stream.device());
  int per_multiprocessor = 0;
  cuda::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, search_pose,
                                                            kTilePoints, 0),
              "size the search");
  const auto resident = static_cast<std::uint32_t>(
      per_multiprocessor * cuda::properties(stream.device()).multiProcessorCount);

  cudaLaunchAttribute together = {.id = cudaLaunchAttributeCooperative};
  together.val.cooperative = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = std::min(resident, Sample::of(job.scan.points.count, UINT32_MAX).strands());
  config.blockDim = kTilePoints;
  config.stream = cuda::native(stream);
  config.attrs = &together;
  config.numAttrs = 1;
  cuda::check(cudaLaunchKernelEx(&config, search_pose, job, parts, outcome), "launch the search");
  count_download(sizeof(Outcome), stream);
}

}  // namespace cistern::detail::align
