#include "points/cpu/local_table.hpp"

namespace cistern::detail::cpu {
namespace {

using Key = LocalTable::Key;

constexpr std::uint64_t kClosed = std::uint64_t{1} << 32;

/// An entry is closed after the block that takes it to this count. Being a power of two, it shows
/// in the bitwise or of many counts.
constexpr std::int32_t kFullCount = 2048;
static_assert(kFullCount - 1 + kBlockPoints <= PartialSums::kMaxCount);

Key key_of(const PointBlock& block, std::size_t point) {
  const auto* index = reinterpret_cast<const std::uint32_t*>(&block.indices[3 * point]);
  return {index[0] | std::uint64_t{index[1]} << 32, index[2]};
}

bool differ(const Key& a, const Key& b) { return ((a.xy ^ b.xy) | (a.z ^ b.z)) != 0; }

}  // namespace

void LocalTable::clear() {
  slots_.fill(kCapacity);
  keys_[kCapacity] = {0, kClosed};
  size_ = 0;
}

void LocalTable::add(const PointBlock& block, const Kernels& kernels) {
  Entries entries;
  find_entries(block, entries);
  if (kernels.accumulate(block, entries.data(), sums_.data()) >= kFullCount) {
    close_full({entries.data(), block.size});
  }
}

std::size_t LocalTable::slot_of(const Key& key) {
  return (key.xy * 0x9E37'79B9'7F4A'7C15 + key.z * 0xC2B2'AE3D'27D4'EB4F) >> (64 - kSlotBits);
}

void LocalTable::find_entries(const PointBlock& block, Entries& entries) {
  // No processor can predict which points meet a new voxel, so the first pass has no branch.
  Entries missed;
  std::size_t misses = 0;
  for (std::size_t i = 0; i < block.size; ++i) {
    const Key key = key_of(block, i);
    const std::uint16_t entry = slots_[slot_of(key)];
    entries[i] = entry;
    missed[misses] = static_cast<std::uint16_t>(i);
    misses += differ(keys_[entry], key) ? 1 : 0;
  }
  for (const std::uint16_t i : std::span(missed.data(), misses)) {
    entries[i] = find_or_open(key_of(block, i));
  }
}

std::uint16_t LocalTable::find_or_open(const Key& key) {
  std::uint16_t& entry = slots_[slot_of(key)];
  if (differ(keys_[entry], key)) {
    entry = static_cast<std::uint16_t>(size_++);
    keys_[entry] = key;
    sums_[entry] = {};
  }
  return entry;
}

void LocalTable::close_full(std::span<const std::uint16_t> entries) {
  for (const std::uint16_t entry : entries) {
    if (sums_[entry].count >= kFullCount) keys_[entry].z |= kClosed;
  }
}

}  // namespace cistern::detail::cpu
