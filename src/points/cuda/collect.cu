#include "points/cuda/collect.hpp"

#include <algorithm>

#include "core/cuda/launch.cuh"
#include "core/cuda/warp.cuh"
#include "core/stream_state.hpp"
#include "points/cuda/bounds.cuh"
#include "points/cuda/voxel_table.cuh"

namespace cistern::detail::cuda {
namespace {

constexpr unsigned kThreads = 128;
constexpr unsigned kBlocksPerMultiprocessor = 4;  // More would spill registers.

/// The parts of a `BuildJob` that the kernel needs.
struct Output {
  Voxel* voxels;
  GridHeader* header;
  std::uint64_t points;
  const std::uint32_t* count;
  BuildFaults faults;
  Fault* stream_fault;
};

/// Run by one thread, after every other has finished with the table.
__device__ void write_header(const VoxelTable& table, const GridRules& rules,
                             const Output& output) {
  const Tally tally = *table.tally;
  *table.tally = {};
  const std::uint64_t points = output.count != nullptr ? *output.count : output.points;
  if (points > output.points) {
    return fail(*output.header, {output.faults.count_too_large, points, output.points},
                output.stream_fault);
  }
  if (tally.occupied > table.limit) {
    return fail(*output.header, {output.faults.too_many_voxels, 0, table.limit},
                output.stream_fault);
  }
  *output.header = {.voxels = tally.kept,
                    .convention = static_cast<std::uint32_t>(rules.convention),
                    .leaf = rules.leaf,
                    .summary = summary_of(tally, points)};
}

/// Whether this is the last block to get here. If so, it sees what all the others wrote.
__device__ bool finishes_last(Tally& tally) {
  __syncthreads();
  if (threadIdx.x != 0) return false;
  __threadfence();
  const bool last = atomicAdd(&tally.finished_blocks, 1) == gridDim.x - 1;
  __threadfence();
  return last;
}

/// A warp's records, and later its kept voxels. Both pass through here so that neighbouring threads
/// touch neighbouring addresses, which makes scattered records four times as fast.
union Exchange {
  std::array<Record, kWarpSize> records;
  std::array<Voxel, kWarpSize> voxels;
};

/// Moves the record of each thread's slot to `exchange`, leaving zeros.
__device__ void take_records(const VoxelTable& table, std::uint32_t own_slot, Exchange& exchange,
                             const Warp& warp) {
  constexpr unsigned kParts = sizeof(Record) / sizeof(uint4);
  std::array<uint4*, kParts> places;
  std::array<uint4, kParts> parts = {};
  for (unsigned round = 0; round < kParts; ++round) {
    const unsigned i = round * kWarpSize + warp.thread_rank();
    const std::uint32_t slot = warp.shfl(own_slot, i / kParts);
    places[round] =
        slot == kNoSlot ? nullptr : reinterpret_cast<uint4*>(&table.slots[slot]) + i % kParts;
    if (places[round] != nullptr) parts[round] = __ldcg(places[round]);
  }
  warp.sync();
  for (unsigned round = 0; round < kParts; ++round) {
    reinterpret_cast<uint4*>(&exchange)[round * kWarpSize + warp.thread_rank()] = parts[round];
    if (places[round] != nullptr) __stcg(places[round], uint4{});
  }
  warp.sync();
}

/// Appends the voxels of the threads that keep theirs.
__device__ void append(const Voxel& voxel, bool keep, Exchange& exchange, Voxel* voxels,
                       std::uint32_t& count, const Warp& warp) {
  const unsigned keepers = warp.ballot(keep);
  if (keepers == 0) return;
  const unsigned lane = warp.thread_rank();
  std::uint32_t first = 0;
  if (lane == 0) first = atomicAdd(&count, __popc(keepers));
  warp.sync();
  if (keep) exchange.voxels[__popc(keepers & ((1U << lane) - 1))] = voxel;
  warp.sync();
  auto* words = reinterpret_cast<Word*>(voxels + warp.shfl(first, 0));
  for (unsigned i = lane; i < __popc(keepers) * sizeof(Voxel) / sizeof(Word); i += kWarpSize) {
    words[i] = reinterpret_cast<const Word*>(&exchange)[i];
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    collect_voxels(VoxelTable table, GridRules rules, Output output) {
  __shared__ std::array<Exchange, kThreads / kWarpSize> exchanges;
  const Warp warp = this_warp();
  Exchange& exchange = exchanges[warp.meta_group_rank()];
  Tally& tally = *table.tally;
  const std::size_t occupied = tally.occupied;
  unsigned sparse = 0;
  for (std::size_t i = blockIdx.x * kThreads + threadIdx.x; i - warp.thread_rank() < occupied;
       i += gridDim.x * kThreads) {
    const std::uint32_t slot = i < occupied ? table.occupied[i] : kNoSlot;
    take_records(table, slot, exchange, warp);
    const Record& record = exchange.records[warp.thread_rank()];
    Voxel voxel;
    bool keep = false;
    if (slot != kNoSlot) {
      const VoxelSums sums = take_sums(record, table.slots[slot], rules.points_before_wrap());
      if (sums.count < rules.min_points) {
        ++sparse;
      } else if (occupied <= table.limit) {
        keep = finalize(unpack_key(record.key), to_moments(sums), rules, voxel);
      }
    }
    append(voxel, keep, exchange, output.voxels, tally.kept, warp);
  }
  if (sparse != 0) atomicAdd(&tally.sparse, sparse);
  if (finishes_last(tally)) write_header(table, rules, output);
}

}  // namespace

void collect(const VoxelTable& table, const GridRules& rules, const BuildJob& job,
             StreamRef stream) {
  const std::size_t most_blocks =
      kBlocksPerMultiprocessor * properties(stream.device()).multiProcessorCount;
  const Output output = {job.voxels, job.header, job.points,
                         job.count,  {},         StreamState::of(stream).fault_slot()};
  launch(collect_voxels, std::min(blocks_for(table.size, kThreads), most_blocks), kThreads, stream,
         table, rules, output);
}

}  // namespace cistern::detail::cuda
