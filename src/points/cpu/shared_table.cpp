#include "points/cpu/shared_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cistern::detail::cpu {
namespace {

constexpr std::size_t kReserveCells = 256;
constexpr std::size_t kBatchItems = 64;

/// The slots to start with, in all partitions together: enough for most scans never to grow.
/// The most, 16 MiB, count against the memory that does not follow the voxels.
std::size_t first_slots(std::size_t points) {
  return std::clamp<std::size_t>(std::bit_floor(points / 2), 1 << 10, 1 << 21);
}

}  // namespace

std::size_t SharedTable::cell_room(std::size_t voxels, std::size_t workers) {
  return std::min(voxels + (workers + 1) * kReserveCells, std::size_t{1} << 32);
}

std::size_t SharedTable::slot_room(std::size_t cells) {
  // A partition that has grown has under four slots a cell, and has left fewer than that behind.
  return first_slots(cells) + 8 * cells;
}

SharedTable::SharedTable(const Memory& memory, std::size_t points, std::size_t workers,
                         std::uint32_t dense_count, const GridRules& rules)
    : memory_(memory),
      dense_count_(dense_count),
      points_before_wrap_(rules.points_before_wrap()),
      workers_(workers),
      partition_count_(workers == 1 ? 1 : std::bit_ceil(4 * workers)) {
  const std::size_t slots = first_slots(std::min(points, memory.cells.size()));
  for (std::size_t i = 0; i < partition_count_; ++i) {
    partitions_[i].slots = SlotTable(take_slots(slots / partition_count_));
  }
}

std::size_t SharedTable::occupied() const {
  std::size_t total = 0;
  for (std::size_t i = 0; i < partition_count_; ++i) total += partitions_[i].size;
  return total;
}

void SharedTable::merge(const LocalTable& local, std::size_t worker) {
  const Groups groups = group(local);
  // Workers start at different partitions, so they seldom meet at a lock.
  const std::size_t first = worker * partition_count_ / workers_;
  for (std::size_t step = 0; step < partition_count_; ++step) {
    const std::size_t i = (first + step) % partition_count_;
    const std::size_t end = groups.starts[i + 1];
    const std::lock_guard lock(partitions_[i].mutex);
    for (std::size_t at = groups.starts[i]; at < end; at += kBatchItems) {
      merge_batch(local, {&groups.items[at], std::min(kBatchItems, end - at)}, partitions_[i],
                  reserves_[worker]);
    }
  }
}

SharedTable::Groups SharedTable::group(const LocalTable& local) const {
  Groups groups;
  groups.starts = {};
  std::array<Item, LocalTable::kCapacity> items;
  for (std::size_t entry = 0; entry < local.size(); ++entry) {
    const std::uint64_t hash = hash_(local.key(entry));
    const auto partition = static_cast<std::uint16_t>(hash & (partition_count_ - 1));
    items[entry] = {static_cast<std::uint32_t>(hash >> 32) | 1, static_cast<std::uint16_t>(entry),
                    partition};
    ++groups.starts[partition];
  }
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  for (std::size_t entry = local.size(); entry-- > 0;) {
    groups.items[--groups.starts[items[entry].partition]] = items[entry];
  }
  return groups;
}

void SharedTable::merge_batch(const LocalTable& local, std::span<const Item> batch,
                              Partition& partition, Reserve& reserve) {
  // In three passes, the batch waits for memory twice in all instead of twice an item.
  for (const Item& item : batch) partition.slots.prefetch(item.hash);
  for (const Item& item : batch) {
    const Slot likely = partition.slots.find(item.hash, [](std::uint32_t) { return true; });
    memory_.cells[likely.cell].prefetch();
  }
  std::array<CellRef, kBatchItems> dense;
  std::size_t found = 0;
  for (const Item& item : batch) {
    const VoxelKey key = local.key(item.entry);
    const PartialSums& part = local.sums(item.entry);
    const Cell* cell = add(key, item.hash, part, partition, reserve);
    if (cell == nullptr) return;
    // Listed once: by the part that brings its count to `dense_count_`.
    key.store(dense[found].index);
    dense[found].cell = static_cast<std::uint32_t>(cell - memory_.cells.data());
    found += std::uint64_t{cell->count} - dense_count_ < static_cast<std::uint64_t>(part.count);
  }
  if (found > 0) std::copy_n(dense.data(), found, memory_.dense + dense_size_.fetch_add(found));
}

inline Cell* SharedTable::add(VoxelKey key, std::uint32_t hash, const PartialSums& part,
                              Partition& partition, Reserve& reserve) {
  Slot& slot = partition.slots.find(hash, [&](std::uint32_t cell) {
    return VoxelKey::load(memory_.cells[cell].index.data()) == key;
  });
  if (!slot.empty()) {
    if (!memory_.cells[slot.cell].add(part, points_before_wrap_)) saturated_ = true;
    return &memory_.cells[slot.cell];
  }
  if (reserve.next == reserve.end && !refill(reserve)) return nullptr;
  slot = {hash, static_cast<std::uint32_t>(reserve.next++)};
  Cell& cell = memory_.cells[slot.cell];
  cell.start(key, part);
  memory_.cells[std::min(reserve.next + 16, reserve.end - 1)].prefetch();
  if (2 * ++partition.size > partition.slots.capacity()) {
    partition.slots.move_to(take_slots(2 * partition.slots.capacity()));
  }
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

std::span<Slot> SharedTable::take_slots(std::size_t count) {
  return {memory_.slots + slots_taken_.fetch_add(count), count};
}

}  // namespace cistern::detail::cpu
