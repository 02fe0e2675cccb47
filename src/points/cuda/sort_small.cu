// A sample sort in one kernel, whose blocks never speak to each other. All draw the same sample of
// voxels. Each owns the range from one sampled index up to the next, reads every index to find
// what lies in and before its range, and so knows where its sorted members belong.

#include "core/cuda/launch.cuh"
#include "points/cuda/gather.cuh"
#include "points/cuda/sort_voxels.hpp"
#include "points/cuda/voxel_table.cuh"

namespace cistern::detail::cuda {
namespace {

constexpr unsigned kThreads = 1024;
constexpr unsigned kMostRanges = 128;
constexpr unsigned kFewestPerRange = 16;

/// Sixteen times the mean of the fullest grid. A range exceeds it once in millions.
constexpr unsigned kMostMembers = 16 * kSmallGridVoxels / kMostRanges;

struct alignas(16) Member {
  Index index;
  std::uint32_t position;
};

struct Range {
  std::array<Index, kMostRanges> samples;
  std::array<Index, kMostRanges> splitters;  ///< The samples, sorted.
  std::array<Member, kMostMembers> members;
  std::array<std::uint16_t, kMostMembers> order;
  unsigned size;
  unsigned start;
};

__device__ bool before(const Index& a, const Index& b) {
  if (a[0] != b[0]) return a[0] < b[0];
  return a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
}

/// Draws one voxel from each of `ranges` equal parts of the list, at an irregular place.
__device__ void draw_splitters(Range& range, const Voxel* voxels, unsigned count, unsigned ranges) {
  const auto part = static_cast<std::int32_t>(threadIdx.x);
  const unsigned length = count / ranges;
  if (threadIdx.x < ranges) {
    range.samples[part] = voxels[part * count / ranges + hash({part, 0, 0}) % length].index;
  }
  __syncthreads();
  if (threadIdx.x < ranges) {
    unsigned rank = 0;
    for (unsigned i = 0; i < ranges; ++i) rank += before(range.samples[i], range.samples[part]);
    range.splitters[rank] = range.samples[part];
  }
}

/// The first range is open below and the last above.
__device__ void find_members(Range& range, const Voxel* voxels, unsigned count, unsigned ranges) {
  const bool first = blockIdx.x == 0;
  const bool last = blockIdx.x == ranges - 1;
  const Index low = range.splitters[blockIdx.x];
  const Index high = range.splitters[last ? blockIdx.x : blockIdx.x + 1];
  unsigned below = 0;
  for (unsigned i = threadIdx.x; i < count; i += kThreads) {
    const Index& index = voxels[i].index;
    if (!first && before(index, low)) {
      ++below;
    } else if (last || before(index, high)) {
      const unsigned place = atomicAdd(&range.size, 1);
      if (place < kMostMembers) range.members[place] = {index, i};
    }
  }
  atomicAdd(&range.start, below);
}

__device__ void order_members(Range& range) {
  for (unsigned member = threadIdx.x; member < range.size; member += kThreads) {
    const Member own = range.members[member];
    unsigned rank = 0;
    for (unsigned i = 0; i < range.size; ++i) {
      const Member other = range.members[i];
      rank += before(other.index, own.index);
    }
    range.order[rank] = static_cast<std::uint16_t>(own.position);
  }
}

__device__ void write_members(const Range& range, const Voxel* voxels, Voxel* sorted) {
  gather(voxels, range.order.data(), sorted + range.start, range.size, threadIdx.x, kThreads);
}

__device__ void write_members(const Range& range, const Voxel* voxels, const ColumnWriter& sorted) {
  for (unsigned member = threadIdx.x; member < range.size; member += kThreads) {
    const Voxel voxel = voxels[range.order[member]];
    sorted.write(range.start + member, voxel);
  }
}

template <class Output>
__global__ void __launch_bounds__(kThreads)
    sort_ranges(const GridHeader* header, const Voxel* voxels, Output sorted, std::size_t room,
                SortReport* report) {
  __shared__ Range range;
  const unsigned count = header->voxels;
  // The last block is the likeliest to have no range.
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == kThreads - 1) {
    report->header = *header;
    if (count > room) report->declined = true;
  }
  const unsigned ranges =
      min(kMostRanges, static_cast<unsigned>(blocks_for(count, kFewestPerRange)));
  if (count > room || blockIdx.x >= ranges) return;

  if (threadIdx.x == 0) range.size = range.start = 0;
  draw_splitters(range, voxels, count, ranges);
  __syncthreads();
  find_members(range, voxels, count, ranges);
  __syncthreads();
  if (range.size > kMostMembers) {
    if (threadIdx.x == 0) report->declined = true;
    return;
  }
  order_members(range);
  __syncthreads();
  write_members(range, voxels, sorted);
}

}  // namespace

void sort_small(const GridStorage& grid, View<Voxel> sorted, SortReport* report, StreamRef stream) {
  launch(sort_ranges<Voxel*>, kMostRanges, kThreads, stream, grid.header.data(), grid.voxels.data(),
         sorted.data(), sorted.size(), report);
}

void sort_small(const GridStorage& grid, const VoxelColumns& sorted, SortReport* report,
                StreamRef stream) {
  launch(sort_ranges<ColumnWriter>, kMostRanges, kThreads, stream, grid.header.data(),
         grid.voxels.data(), ColumnWriter(sorted), sorted.count.shape().size(), report);
}

}  // namespace cistern::detail::cuda
