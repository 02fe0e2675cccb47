// A block takes one tile of points, a point for each thread. It groups them by voxel in shared
// memory, looks each voxel up in the table once, and adds each group's moments with ten adjacent
// atomics, which the memory system serves as one request.

#include "core/cuda/launch.cuh"
#include "core/cuda/warp.cuh"
#include "points/cuda/accumulate.hpp"
#include "points/cuda/bounds.cuh"
#include "points/cuda/voxel_table.cuh"
#include "points/locate.hpp"

namespace cistern::detail::cuda {
namespace {

constexpr unsigned kTile = 512;
constexpr unsigned kBuckets = 2 * kTile;
constexpr unsigned kNobody = kTile;

// A team has one thread for each moment, and sums one run of the tile's samples.
constexpr unsigned kTeamsPerWarp = kWarpSize / kMoments;
constexpr unsigned kRun = blocks_for(kWarpSize, kTeamsPerWarp);
constexpr unsigned kPlaces = kTile / kWarpSize * kTeamsPerWarp * kRun;

/// A point's offsets from its voxel's centre, and a one: each moment is a product of two of them.
struct alignas(16) Sample : std::array<std::int32_t, 4> {};

/// One thread for each of the tile's voxels is its leader, whose number names the voxel.
struct Tile {
  std::array<Index, kTile> indices;
  std::array<unsigned, kBuckets> leaders;  ///< A hash table.
  std::array<unsigned, kTile> ends;        ///< By leader: a count of samples, then where they end.
  std::array<std::uint32_t, kTile> slots;  ///< By leader.
  std::array<Sample, kPlaces> samples;     ///< Grouped by voxel.
  std::array<std::uint16_t, kPlaces> closes;  ///< The leader, where a voxel or a run ends.
  std::array<std::uint16_t, kTile> founders;  ///< The leaders whose voxels are new to the table.
  unsigned founder_count;
  unsigned used;
};

__device__ void clear(Tile& tile) {
  for (unsigned i = threadIdx.x; i < kBuckets; i += kTile) tile.leaders[i] = kNobody;
  for (unsigned i = threadIdx.x; i < kPlaces; i += kTile) tile.closes[i] = kNobody;
  tile.ends[threadIdx.x] = 0;
  if (threadIdx.x == 0) tile.used = tile.founder_count = 0;
}

/// The leader of a voxel is the thread that asks first.
__device__ unsigned elect_leader(Tile& tile, const Index& index) {
  for (unsigned bucket = hash(index);; ++bucket) {
    const unsigned leader = atomicCAS(&tile.leaders[bucket % kBuckets], kNobody, threadIdx.x);
    if (leader == kNobody) return threadIdx.x;
    const Index& other = tile.indices[leader];
    if ((other[0] == index[0]) & (other[1] == index[1]) & (other[2] == index[2])) return leader;
  }
}

__device__ void place_sample(Tile& tile, const Sample& sample, unsigned leader, unsigned rank) {
  const unsigned end = tile.ends[leader] - rank;
  tile.samples[end - 1] = sample;
  if (rank == 0 || end % kRun == 0) tile.closes[end - 1] = static_cast<std::uint16_t>(leader);
}

__device__ void claim_slot(Tile& tile, const VoxelTable& table, const Index& index) {
  const Claim claimed = claim(table, index);
  tile.slots[threadIdx.x] = claimed.slot;
  if (claimed.is_new) {
    tile.founders[atomicAdd(&tile.founder_count, 1)] = static_cast<std::uint16_t>(threadIdx.x);
  }
}

/// Runs have one length, so a crowded voxel costs no more than any other.
template <bool MayWrap>
__device__ void add_samples(const Tile& tile, const VoxelTable& table) {
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned moment = lane % kMoments;
  const unsigned first = (threadIdx.x / kWarpSize * kTeamsPerWarp + lane / kMoments) * kRun;
  if (lane >= kTeamsPerWarp * kMoments || first >= tile.used) return;

  // From the right, the digits give the factors of count, x, y, z, xx, xy, xz, yy, yz and zz.
  const unsigned left = 0x21'1000'2103ULL >> 4 * moment & 3;
  const unsigned right = 0x22'1210'3333ULL >> 4 * moment & 3;
  std::int64_t sum = 0;
#pragma unroll
  for (unsigned step = 0; step < kRun; ++step) {
    const Sample& sample = tile.samples[first + step];
    sum += std::int64_t{sample[left]} * sample[right];
    const unsigned leader = tile.closes[first + step];
    if (leader == kNobody) continue;
    const std::uint32_t slot = tile.slots[leader];
    if (slot != kNoSlot) add_moment<MayWrap>(table.slots[slot], moment, sum);
    sum = 0;
  }
}

/// Run by one warp.
__device__ void report(const Tile& tile, const VoxelTable& table) {
  std::uint32_t first = 0;
  if (threadIdx.x == 0) {
    atomicAdd(&table.tally->used, tile.used);
    if (tile.founder_count != 0) first = atomicAdd(&table.tally->occupied, tile.founder_count);
  }
  first = this_warp().shfl(first, 0);
  for (unsigned i = threadIdx.x; i < tile.founder_count; i += kWarpSize) {
    table.occupied[first + i] = tile.slots[tile.founders[i]];
  }
}

/// A `General` kernel also serves quirks, ranges and the float32 index.
template <class Real, bool MayWrap, bool General>
__global__ void __launch_bounds__(kTile)
    accumulate_tiles(Batch batch, GridRules rules, VoxelTable table) {
  __shared__ Tile tile;
  __shared__ std::array<Ordered<Real>, 6> bounds;
  const std::size_t first = std::size_t{blockIdx.x} * kTile;
  const std::size_t cloud_end = batch.count != nullptr ? *batch.count : SIZE_MAX;
  if (batch.first + first >= cloud_end) return;

  const std::size_t i = first + threadIdx.x;
  bool present = i < batch.source.count && batch.first + i < cloud_end;
  std::array<Real, 3> point = {};
  if (present) point = General ? batch.source.any_point<Real>(i) : batch.source.point<Real>(i);
  if constexpr (General) {
    const bool excluded = present && rules.range.excludes(point);
    const int count = __syncthreads_count(excluded);
    if (threadIdx.x == 0 && count != 0) atomicAdd(&table.tally->out_of_range, count);
    present &= !excluded;
  }
  clear(tile);
  if (threadIdx.x < 6) bounds[threadIdx.x] = 0;
  const auto [used, index, offset] = !present  ? Located{}
                                     : General ? locate(point, rules)
                                               : locate(point, rules.inverse_leaf);
  tile.indices[threadIdx.x] = index;
  __syncthreads();

  const unsigned leader = used ? elect_leader(tile, index) : kNobody;
  const unsigned rank = used ? atomicAdd(&tile.ends[leader], 1) : 0;
  widen(bounds, point, used);
  __syncthreads();

  tile.ends[threadIdx.x] = reserve(tile.used, tile.ends[threadIdx.x]);
  if (threadIdx.x < 6) widen<Real>(table.tally->bounds[threadIdx.x], bounds[threadIdx.x]);
  __syncthreads();

  if (used) place_sample(tile, {offset[0], offset[1], offset[2], 1}, leader, rank);
  if (leader == threadIdx.x) claim_slot(tile, table, index);
  __syncthreads();

  if (threadIdx.x < kWarpSize) report(tile, table);
  add_samples<MayWrap>(tile, table);
}

template <class Real>
auto kernel_for(const VoxelTable& table, bool general) {
  if (general) return accumulate_tiles<Real, true, true>;
  return table.may_wrap ? accumulate_tiles<Real, true, false>
                        : accumulate_tiles<Real, false, false>;
}

}  // namespace

void accumulate(const Batch& batch, const GridRules& rules, const VoxelTable& table,
                StreamRef stream) {
  const bool narrow = batch.source.dtype == DType::Float32;
  const bool general = batch.source.quirks.any || rules.in_float || rules.range.limited();
  launch(narrow ? kernel_for<float>(table, general) : kernel_for<double>(table, general),
         blocks_for(batch.source.count, kTile), kTile, stream, batch, rules, table);
}

}  // namespace cistern::detail::cuda
