#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "points/cpu/kernels.hpp"

namespace cistern::detail::cpu {

/// One worker's sums for the voxels that it met lately, small enough to stay in its core's cache.
/// It only saves trips to the shared table, so a voxel may have several entries: a collision costs
/// one more entry and never a search.
class LocalTable {
 public:
  static constexpr std::size_t kCapacity = 4096;

  /// A voxel's index in the form that compares quickest.
  struct Key {
    std::uint64_t xy;
    std::uint64_t z;  ///< Below 2^32, unless the entry takes no more points.
  };

  /// Must come before any other call.
  void clear();

  bool has_room_for_block() const { return size_ + kBlockPoints <= kCapacity; }
  void add(const PointBlock& block, const Kernels& kernels);

  std::size_t size() const { return size_; }
  VoxelIndex index(std::size_t entry) const;
  const PartialSums& sums(std::size_t entry) const { return sums_[entry]; }

 private:
  static constexpr int kSlotBits = 15;
  using Entries = std::array<std::uint16_t, kBlockPoints>;

  static std::size_t slot_of(const Key& key);
  void find_entries(const PointBlock& block, Entries& entries);
  std::uint16_t find_or_open(const Key& key);
  void close_full(std::span<const std::uint16_t> entries);

  std::array<PartialSums, kCapacity> sums_;
  std::array<Key, kCapacity + 1> keys_;  // Empty slots name the last one, which matches no point.
  std::array<std::uint16_t, std::size_t{1} << kSlotBits> slots_;
  std::size_t size_;
};

inline VoxelIndex LocalTable::index(std::size_t entry) const {
  const Key& key = keys_[entry];
  return {static_cast<std::int32_t>(key.xy), static_cast<std::int32_t>(key.xy >> 32),
          static_cast<std::int32_t>(key.z)};
}

}  // namespace cistern::detail::cpu
