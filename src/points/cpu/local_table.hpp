#pragma once

#include <array>
#include <cstdint>

#include "points/cpu/point_block.hpp"
#include "points/cpu/sums.hpp"

namespace cistern::detail::cpu {

/// One worker's sums for the voxels that it met lately, small enough to stay in its core's cache.
/// It only saves trips to the shared table, so a voxel may have several entries: a collision costs
/// one more entry and never a search.
class LocalTable {
 public:
  static constexpr std::size_t kCapacity = 4096;

  /// Must come before any other call.
  void clear() {
    // Empty slots name a spare entry, which is too full to take a point.
    slots_.fill(kCapacity);
    keys_[kCapacity] = {};
    sums_[kCapacity] = {.count = PartialSums::kMaxCount};
    size_ = 0;
  }

  bool has_room_for_block() const { return size_ + kBlockPoints <= kCapacity; }

  /// `Registers` holds one `PartialSums` while a run of points in the same voxel is added to it.
  template <class Registers>
  void add(const PointBlock& block) {
    const std::size_t size = block.size - block.strays;
    // The sums of two strays might not fit, so each gets an entry that no slot names.
    for (std::size_t i = size; i < block.size; ++i) {
      keys_[size_] = VoxelKey::load(&block.indices[3 * i]);
      PartialSums& own = sums_[size_++] = {};
      Registers one(own);
      one.add(&block.offsets[3 * i]);
      one.store(own);
    }
    if (size == 0) return;
    std::array<std::uint32_t, kBlockPoints> slots;
    for (std::size_t i = 0; i < size; ++i) slots[i] = slot_of(&block.indices[3 * i]);
    const auto key_of = [&](std::size_t i) { return VoxelKey::load(&block.indices[3 * i]); };

    PartialSums* sums = &find_or_open(key_of(0), slots_[slots[0]]);
    Registers run(*sums);
    run.add(&block.offsets[0]);
    for (std::size_t i = 1; i < size; ++i) {
      // Spinning sensors interleave their beams, so most points start a new run.
      if (slots[i] != slots[i - 1] || key_of(i) != key_of(i - 1)) [[likely]] {
        run.store(*sums);
        sums = &find_or_open(key_of(i), slots_[slots[i]]);
        run = Registers(*sums);
      }
      run.add(&block.offsets[3 * i]);
    }
    run.store(*sums);
  }

  std::size_t size() const { return size_; }
  const VoxelKey& key(std::size_t entry) const { return keys_[entry]; }
  const PartialSums& sums(std::size_t entry) const { return sums_[entry]; }

 private:
  static constexpr int kSlotBits = 15;
  static constexpr std::int32_t kFullCount = PartialSums::kMaxCount - kBlockPoints;

  static std::uint32_t slot_of(const std::int32_t* index) {
    const auto bits = [&](std::size_t axis) { return static_cast<std::uint32_t>(index[axis]); };
    return (bits(0) * 0x9E37'79B1U + bits(1) * 0x85EB'CA77U + bits(2) * 0xC2B2'AE3DU) >>
           (32 - kSlotBits);
  }

  /// The sums have room for a block of points.
  PartialSums& find_or_open(VoxelKey key, std::uint16_t& slot) {
    if (keys_[slot] == key && sums_[slot].count <= kFullCount) [[likely]] {
      return sums_[slot];
    }
    const std::size_t entry = size_++;
    slot = static_cast<std::uint16_t>(entry);
    keys_[entry] = key;
    return sums_[entry] = {};
  }

  std::array<PartialSums, kCapacity + 1> sums_;
  std::array<VoxelKey, kCapacity + 1> keys_;
  std::array<std::uint16_t, std::size_t{1} << kSlotBits> slots_;
  std::size_t size_;
};

}  // namespace cistern::detail::cpu
