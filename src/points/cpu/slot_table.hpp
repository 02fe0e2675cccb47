#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cistern::detail::cpu {

/// Leads from a hash to a cell. It keeps the hash, so that searching and growing read no cells.
struct Slot {
  std::uint32_t hash = 0;  ///< Zero only if the slot is empty.
  std::uint32_t cell = 0;

  bool empty() const { return hash == 0; }
};

/// Open addressing over borrowed slots, a power of two of them. It must never be full.
class SlotTable {
 public:
  SlotTable() = default;
  explicit SlotTable(std::span<Slot> slots) : slots_(slots) { std::ranges::fill(slots, Slot{}); }

  std::size_t capacity() const { return slots_.size(); }
  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  /// The first slot with this hash whose cell `matches`, or else the empty one to put it in.
  template <class Matches>
  Slot& find(std::uint32_t hash, const Matches& matches) {
    for (std::size_t at = home(hash);; at = (at + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[at];
      if (slot.empty() || (slot.hash == hash && matches(slot.cell))) return slot;
    }
  }

  void move_to(std::span<Slot> larger) {
    SlotTable moved(larger);
    for (const Slot& slot : slots_) {
      if (!slot.empty()) moved.find(slot.hash, [](std::uint32_t) { return false; }) = slot;
    }
    *this = moved;
  }

 private:
  /// Follows the high bits of the hash, so that `move_to` reads and writes slots in order.
  std::size_t home(std::uint32_t hash) const { return (hash * (slots_.size() / 2)) >> 31; }

  std::span<Slot> slots_;
};

}  // namespace cistern::detail::cpu
