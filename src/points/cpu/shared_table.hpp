#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "points/cpu/local_table.hpp"
#include "points/cpu/slot_table.hpp"
#include "points/cpu/sums.hpp"
#include "points/cpu/team.hpp"
#include "points/grid_rules.hpp"

namespace cistern::detail::cpu {

/// The one cell of every occupied voxel, for the length of a build. Workers merge their local
/// tables into it side by side, since the hash splits it into partitions with a lock each. It uses
/// its memory from the front, so the room that it does not need is never touched.
class SharedTable {
 public:
  /// Uninitialised memory, of the sizes that `cell_room` and `slot_room` give.
  struct Memory {
    std::span<Cell> cells;
    Slot* slots;
    CellRef* dense;  ///< Room for every cell that can reach `dense_count` points.
  };

  static std::size_t cell_room(std::size_t voxels, std::size_t workers);
  static std::size_t slot_room(std::size_t cells);

  SharedTable(const Memory& memory, std::size_t points, std::size_t workers,
              std::uint32_t dense_count, const GridRules& rules);

  /// Thread-safe for different workers.
  void merge(const LocalTable& local, std::size_t worker);

  /// Whether a merge ran out of cells and lost points.
  bool overflowed() const { return overflowed_.load(); }

  /// Whether a cell could not hold the sums of its strays.
  bool saturated() const { return saturated_.load(); }

  /// The occupied voxels, and a few hundred more for each worker.
  std::size_t cells_taken() const { return cells_taken_.load(); }

  // Once all merges have ended:
  std::size_t occupied() const;
  std::span<CellRef> dense() const { return {memory_.dense, dense_size_.load()}; }

 private:
  static constexpr std::size_t kMaxPartitions = 4 * kMaxWorkers;

  struct alignas(64) Partition {
    std::mutex mutex;
    SlotTable slots;
    std::size_t size = 0;
  };

  /// Cells that one worker has taken and not yet used.
  struct alignas(64) Reserve {
    std::size_t next = 0;
    std::size_t end = 0;
  };

  /// An entry of a local table on its way here.
  struct Item {
    std::uint32_t hash;
    std::uint16_t entry;
    std::uint16_t partition;
  };

  /// Partition `i` has the items from `starts[i]` to `starts[i + 1]`.
  struct Groups {
    std::array<Item, LocalTable::kCapacity> items;
    std::array<std::size_t, kMaxPartitions + 1> starts;
  };

  Groups group(const LocalTable& local) const;
  void merge_batch(const LocalTable& local, std::span<const Item> batch, Partition& partition,
                   Reserve& reserve);
  Cell* add(VoxelKey key, std::uint32_t hash, const PartialSums& part, Partition& partition,
            Reserve& reserve);
  bool refill(Reserve& reserve);
  std::span<Slot> take_slots(std::size_t count);

  const Memory memory_;
  const std::uint32_t dense_count_;
  const std::uint64_t points_before_wrap_;
  const std::size_t workers_;
  const std::size_t partition_count_;
  const KeyHash hash_;
  std::array<Partition, kMaxPartitions> partitions_;
  std::array<Reserve, kMaxWorkers> reserves_;
  std::atomic<std::size_t> cells_taken_ = 0;
  std::atomic<std::size_t> slots_taken_ = 0;
  std::atomic<std::size_t> dense_size_ = 0;
  std::atomic<bool> overflowed_ = false;
  std::atomic<bool> saturated_ = false;
};

}  // namespace cistern::detail::cpu
