#pragma once

#include <array>
#include <cstdint>

#include "points/cuda/voxel_table.hpp"
#include "points/voxel_sums.hpp"

namespace cistern::detail::cuda {

using Index = std::array<std::int32_t, 3>;

inline constexpr std::uint32_t kNoSlot = 0xFFFF'FFFF;

/// Each word of a key has its top bit set, which tells it from an empty one.
inline constexpr Word kKeyFlag = Word{1} << 63;

__device__ inline std::uint32_t hash(const Index& index) {
  const auto [x, y, z] = index;
  Word mixed = static_cast<std::uint32_t>(x) * 0x9E37'79B9'7F4A'7C15ULL +
               static_cast<std::uint32_t>(y) * 0xC2B2'AE3D'27D4'EB4FULL +
               static_cast<std::uint32_t>(z) * 0x1656'67B1'9E37'79F9ULL;
  mixed ^= mixed >> 32;
  return static_cast<std::uint32_t>(mixed * 0xD6E8'FEB8'6659'FD93ULL >> 32);
}

__device__ inline std::array<Word, 2> pack_key(const Index& index) {
  const Word x = static_cast<std::uint32_t>(index[0]);
  const Word y = static_cast<std::uint32_t>(index[1]);
  const Word z = static_cast<std::uint32_t>(index[2]);
  return {kKeyFlag | (y >> 1) << 32 | x, kKeyFlag | (y & 1) << 32 | z};
}

__device__ inline Index unpack_key(const std::array<Word, 2>& key) {
  const Word y = (key[0] >> 32) << 1 | (key[1] >> 32 & 1);
  return {static_cast<std::int32_t>(key[0]), static_cast<std::int32_t>(y),
          static_cast<std::int32_t>(key[1])};
}

struct Claim {
  std::uint32_t slot = kNoSlot;  ///< `kNoSlot` only if the table has overflowed.
  bool is_new = false;           ///< True for one caller per voxel, who must list the slot.
};

/// Finds a voxel's slot, or takes an empty one. The key's words are set one after the other, each
/// once, by whoever comes first. So no thread waits for another, and all agree on the outcome.
__device__ inline Claim claim(const VoxelTable& table, const Index& index) {
  constexpr std::uint32_t kProbesPerCheck = 64;
  const std::array<Word, 2> key = pack_key(index);
  std::uint32_t slot = __umulhi(hash(index), table.size);
  for (std::uint32_t probe = 1; probe <= table.size; ++probe) {
    Word* words = table.slots[slot].record.key.data();
    ulonglong2 seen = __ldcg(reinterpret_cast<const ulonglong2*>(words));
    if (seen.x == 0) seen.x = atomicCAS(&words[0], 0, key[0]);
    if (seen.x == 0 || seen.x == key[0]) {
      if (seen.y == 0) seen.y = atomicCAS(&words[1], 0, key[1]);
      if (seen.y == 0 || seen.y == key[1]) return {slot, seen.y == 0};
    }
    if (probe % kProbesPerCheck == 0 && __ldcv(&table.tally->occupied) > table.limit) break;
    slot = slot + 1 == table.size ? 0 : slot + 1;
  }
  return {};
}

template <bool MayWrap>
__device__ void add_moment(Slot& slot, unsigned moment, std::int64_t term) {
  // Unless it has to see the sum, the thread does not wait for the addition.
  [[maybe_unused]] const Word sum = atomicAdd(&slot.record.moments[moment], term);
  if constexpr (MayWrap) {
    // Only sums of products grow large enough.
    const int wrap = WideSum::wrap_of(sum, term);
    if (wrap != 0) atomicAdd(&slot.wraps[moment - kFirstProduct], wrap);
  }
}

/// The sums of `slot`, whose record has been taken out. Clears the rest of the slot.
__device__ inline VoxelSums take_sums(const Record& record, Slot& slot,
                                      std::uint64_t points_before_wrap) {
  VoxelSums sums = {record.moments[0]};
  for (unsigned i = 0; i < 3; ++i) sums.first[i] = record.moments[1 + i];
  for (unsigned i = 0; i < 6; ++i) sums.second[i].low = record.moments[kFirstProduct + i];
  if (sums.count >= points_before_wrap) {
    for (unsigned i = 0; i < 6; ++i) sums.second[i].wraps = slot.wraps[i];
    slot.wraps = {};
  }
  return sums;
}

}  // namespace cistern::detail::cuda
