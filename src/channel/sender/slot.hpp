#pragma once

#include <optional>

#include "channel/control.hpp"
#include "cistern/channel/loan.hpp"
#include "cistern/memory/buffer.hpp"
#include "memory/stream_uses.hpp"

namespace cistern::detail {

class Outbox;

/// A sender's slot, and the frame that is being made in it. Only its borrower touches it.
struct Slot : SlotFront {
  Slot(Outbox& owner, std::uint32_t index, Buffer<std::byte> bytes, Control::Notes& shared_notes);

  /// Starts a new frame, as a list that fits.
  void restart(std::size_t size_bytes, std::uint64_t element) {
    header.metadata_bytes = 0;
    header.timeline_value = 0;
    capture_ns.reset();
    describe_list(size_bytes, element);
  }

  void describe_list(std::size_t size_bytes, std::uint64_t element) {
    header.element = element;
    header.layout_bytes = 0;
    set_size(size_bytes);
  }

  /// Changes nothing if it throws.
  void describe(const FrameLayout& arrays);

  void set_size(std::size_t size_bytes) {
    if (size_bytes != frame.size()) frame = memory.view().slice(0, size_bytes);
    header.size_bytes = size_bytes;
  }

  Outbox& outbox;
  Buffer<std::byte> source;  ///< Perhaps a part of the user's allocation.
  Buffer<std::byte> memory;  ///< The same bytes, with streams of their own.
  StreamUses& uses;
  Control::Notes& notes;
  FrameHeader header;
  std::optional<std::int64_t> capture_ns;
  FrameLayout layout;  ///< Stale while the frame is a plain list.
};

[[noreturn]] void throw_oversized(std::size_t size_bytes, std::size_t slot_bytes);

inline void require_fit(std::size_t size_bytes, std::size_t slot_bytes) {
  if (size_bytes > slot_bytes) throw_oversized(size_bytes, slot_bytes);
}

}  // namespace cistern::detail
