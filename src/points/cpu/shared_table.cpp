#include "points/cpu/shared_table.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <numeric>

namespace cistern::detail::cpu {
namespace {

using Slot = SharedTable::Slot;

constexpr std::size_t kReserveCells = 256;

/// The slots to start with, in all partitions together: enough for most scans never to grow.
std::size_t first_slots(std::size_t points) {
  return std::clamp<std::size_t>(std::bit_floor(points / 2), 1 << 10, 1 << 20);
}

std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0xD6E8'FEB8'6659'FD93;
  return bits ^ (bits >> 32);
}

/// They differ from build to build, so no cloud can be made to collide. No result depends on them.
std::array<std::uint64_t, 3> fresh_multipliers() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  const std::uint64_t seed = mix(static_cast<std::uint64_t>(now));
  return {mix(mix(seed + 1)) | 1, mix(mix(seed + 2)) | 1, mix(mix(seed + 3)) | 1};
}

/// Follows the high bits of the hash, so that growing reads and writes slots in order.
std::size_t home(std::span<const Slot> slots, std::uint32_t hash) {
  return (hash * (slots.size() / 2)) >> 31;
}

/// The first slot from the hash's home on that is empty or that `matches`.
template <class Matches>
Slot& probe(std::span<Slot> slots, std::uint32_t hash, const Matches& matches) {
  std::size_t at = home(slots, hash);
  while (slots[at].hash != 0 && !matches(slots[at])) at = (at + 1) & (slots.size() - 1);
  return slots[at];
}

}  // namespace

std::size_t SharedTable::cell_room(std::size_t voxels, std::size_t workers) {
  return std::min(voxels + (workers + 1) * kReserveCells, std::size_t{1} << 32);
}

std::size_t SharedTable::slot_room(std::size_t cells) {
  // A partition that has grown has under four slots a cell, and has left fewer than that behind.
  return 8 * cells + first_slots(cells);
}

SharedTable::SharedTable(const Memory& memory, std::size_t points, std::size_t workers,
                         std::uint32_t dense_count)
    : memory_(memory),
      dense_count_(dense_count),
      workers_(workers),
      partition_count_(workers == 1 ? 1 : std::bit_ceil(4 * workers)),
      multipliers_(fresh_multipliers()) {
  const std::size_t slots = first_slots(std::min(points, memory.cells.size()));
  for (std::size_t i = 0; i < partition_count_; ++i) {
    partitions_[i].slots = take_slots(slots / partition_count_);
  }
}

std::size_t SharedTable::occupied() const {
  std::size_t total = 0;
  for (std::size_t i = 0; i < partition_count_; ++i) total += partitions_[i].size;
  return total;
}

SharedTable::Item SharedTable::item_of(const LocalTable& local, std::size_t entry) const {
  const VoxelIndex index = local.index(entry);
  std::uint64_t sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sum += multipliers_[axis] * static_cast<std::uint32_t>(index[axis]);
  }
  const std::uint64_t hash = mix(sum);
  return {static_cast<std::uint32_t>(hash >> 32) | 1, static_cast<std::uint16_t>(entry),
          static_cast<std::uint16_t>(hash & (partition_count_ - 1))};
}

void SharedTable::merge(const LocalTable& local, std::size_t worker) {
  std::array<Item, LocalTable::kCapacity> items;
  std::array<std::size_t, kMaxPartitions + 1> starts{};
  for (std::size_t entry = 0; entry < local.size(); ++entry) {
    items[entry] = item_of(local, entry);
    ++starts[items[entry].partition];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::array<Item, LocalTable::kCapacity> grouped;
  for (std::size_t entry = local.size(); entry-- > 0;) {
    grouped[--starts[items[entry].partition]] = items[entry];
  }

  // Workers start at different partitions, so they seldom meet at a lock.
  for (std::size_t step = 0; step < partition_count_; ++step) {
    const std::size_t i = (worker * partition_count_ / workers_ + step) % partition_count_;
    if (starts[i] == starts[i + 1]) continue;
    merge_items(local, {grouped.data() + starts[i], grouped.data() + starts[i + 1]},
                reserves_[worker]);
  }
}

void SharedTable::merge_items(const LocalTable& local, std::span<const Item> items,
                              Reserve& reserve) {
  Partition& partition = partitions_[items.front().partition];
  const std::lock_guard lock(partition.mutex);
  constexpr std::size_t kBatch = 64;
  for (std::size_t begin = 0; begin < items.size(); begin += kBatch) {
    const auto batch = items.subspan(begin, std::min(kBatch, items.size() - begin));
    for (const Item& item : batch) {
      __builtin_prefetch(&partition.slots[home(partition.slots, item.hash)]);
    }
    for (const Item& item : batch) {
      const Cell& cell = memory_.cells[partition.slots[home(partition.slots, item.hash)].cell];
      __builtin_prefetch(&cell);
      __builtin_prefetch(&cell.second_wraps);
    }
    std::array<CellRef, kBatch> dense;
    std::size_t found = 0;
    for (const Item& item : batch) {
      const VoxelIndex index = local.index(item.entry);
      Cell* cell = find_or_open(partition, item.hash, index, reserve);
      if (cell == nullptr) return;
      const bool was_sparse = cell->count < dense_count_;
      cell->add(local.sums(item.entry));
      dense[found] = {index, static_cast<std::uint32_t>(cell - memory_.cells.data())};
      found += was_sparse & (cell->count >= dense_count_);
    }
    std::copy_n(dense.data(), found, memory_.dense + dense_size_.fetch_add(found));
  }
}

Cell* SharedTable::find_or_open(Partition& partition, std::uint32_t hash, const VoxelIndex& index,
                                Reserve& reserve) {
  Slot& slot = probe(partition.slots, hash, [&](const Slot& other) {
    if (other.hash != hash) return false;
    const VoxelIndex& found = memory_.cells[other.cell].index;
    return found[0] == index[0] && found[1] == index[1] && found[2] == index[2];
  });
  if (slot.hash != 0) return &memory_.cells[slot.cell];
  if (reserve.next == reserve.end && !refill(reserve)) return nullptr;
  slot = {hash, static_cast<std::uint32_t>(reserve.next++)};
  Cell& cell = memory_.cells[slot.cell];
  cell = {index};
  if (2 * ++partition.size > partition.slots.size()) grow(partition);
  return &cell;
}

bool SharedTable::refill(Reserve& reserve) {
  const std::size_t begin = cells_taken_.fetch_add(kReserveCells);
  if (begin + kReserveCells > memory_.cells.size()) {
    overflowed_ = true;
    return false;
  }
  reserve = {begin, begin + kReserveCells};
  return true;
}

void SharedTable::grow(Partition& partition) {
  const std::span<Slot> larger = take_slots(2 * partition.slots.size());
  for (const Slot& slot : partition.slots) {
    if (slot.hash != 0) probe(larger, slot.hash, [](const Slot&) { return false; }) = slot;
  }
  partition.slots = larger;
}

std::span<Slot> SharedTable::take_slots(std::size_t count) {
  const std::span<Slot> slots(memory_.slots + slots_taken_.fetch_add(count), count);
  std::ranges::fill(slots, Slot{});
  return slots;
}

}  // namespace cistern::detail::cpu
