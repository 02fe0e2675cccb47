#pragma once

#include <array>
#include <cstdint>

namespace cistern::detail::cuda {

/// The 64-bit type that CUDA's atomics take.
using Word = unsigned long long;

/// The count, the three sums and the six sums of products, in the order of `VoxelSums`.
inline constexpr unsigned kMoments = 10;
inline constexpr unsigned kFirstProduct = 4;

/// The part of a slot that every build uses: three whole memory sectors.
struct alignas(16) Record {
  std::array<Word, 2> key;
  std::array<Word, kMoments> moments;
};

/// One voxel under construction, in a cache line of its own.
struct alignas(128) Slot {
  Record record;
  std::array<std::int32_t, 6> wraps;  ///< Of the sums of products.
};

/// What the blocks of a build add up together.
struct Tally {
  std::array<Word, 6> bounds;  ///< See bounds.cuh.
  std::uint32_t used;          ///< Points in voxels.
  std::uint32_t out_of_range;
  std::uint32_t occupied;
  std::uint32_t sparse;
  std::uint32_t kept;
  std::uint32_t finished_blocks;
};

/// A hash table with linear probing, as kernels see it. Between builds its slots and tally are all
/// zero: `collect` clears what `accumulate` touched, so the time of a build follows its voxels and
/// not the table's size.
struct VoxelTable {
  Slot* slots;
  std::uint32_t* occupied;  ///< The first `tally->occupied` entries name the slots in use.
  Tally* tally;
  std::uint32_t size;   ///< More than `limit`, so a full table has always overflowed.
  std::uint32_t limit;  ///< The most occupied voxels allowed.
  bool may_wrap;        ///< Whether enough points come to wrap a sum.
};

}  // namespace cistern::detail::cuda
