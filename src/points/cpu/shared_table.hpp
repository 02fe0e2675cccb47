#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "points/cpu/local_table.hpp"
#include "points/cpu/parallel.hpp"
#include "points/cpu/sums.hpp"

namespace cistern::detail::cpu {

/// The one cell of every occupied voxel, for the length of a build. Workers merge their local
/// tables into it side by side, since the hash splits it into partitions with a lock each. It uses
/// its memory from the front, so the room that it does not need is never touched.
class SharedTable {
 public:
  struct Slot {
    std::uint32_t hash;  ///< Zero if the slot is empty.
    std::uint32_t cell;
  };

  /// Uninitialised memory, of the sizes that `cell_room` and `slot_room` give.
  struct Memory {
    std::span<Cell> cells;
    Slot* slots;
    CellRef* dense;  ///< Room for every cell that can reach `dense_count`.
  };

  static std::size_t cell_room(std::size_t voxels, std::size_t workers);
  static std::size_t slot_room(std::size_t cells);

  SharedTable(const Memory& memory, std::size_t points, std::size_t workers,
              std::uint32_t dense_count);

  /// Thread-safe for different workers.
  void merge(const LocalTable& local, std::size_t worker);

  /// Whether a merge ran out of cells and lost points.
  bool overflowed() const { return overflowed_.load(std::memory_order_relaxed); }

  // Once all merges have ended:
  std::size_t occupied() const;
  std::span<CellRef> dense() const { return {memory_.dense, dense_size_.load()}; }

 private:
  static constexpr std::size_t kMaxPartitions = 4 * kMaxWorkers;

  struct alignas(64) Partition {
    std::mutex mutex;
    std::span<Slot> slots;  // A power of two of them, at most half in use.
    std::size_t size = 0;
  };

  /// Cells that one worker has taken and not yet used.
  struct alignas(64) Reserve {
    std::size_t next = 0;
    std::size_t end = 0;
  };

  struct Item {
    std::uint32_t hash;
    std::uint16_t entry;
    std::uint16_t partition;
  };

  Item item_of(const LocalTable& local, std::size_t entry) const;
  void merge_items(const LocalTable& local, std::span<const Item> items, Reserve& reserve);
  Cell* find_or_open(Partition& partition, std::uint32_t hash, const VoxelIndex& index,
                     Reserve& reserve);
  bool refill(Reserve& reserve);
  void grow(Partition& partition);
  std::span<Slot> take_slots(std::size_t count);

  Memory memory_;
  std::uint32_t dense_count_;
  std::size_t workers_;
  std::size_t partition_count_;
  std::array<std::uint64_t, 3> multipliers_;
  std::atomic<bool> overflowed_ = false;
  std::array<Partition, kMaxPartitions> partitions_;
  std::array<Reserve, kMaxWorkers> reserves_;
  std::atomic<std::size_t> cells_taken_ = 0;
  std::atomic<std::size_t> slots_taken_ = 0;
  std::atomic<std::size_t> dense_size_ = 0;
};

}  // namespace cistern::detail::cpu
