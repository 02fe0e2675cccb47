#pragma once

#include <optional>

#include "channel/control.hpp"
#include "cistern/channel/frame_layout.hpp"
#include "cistern/memory/buffer.hpp"
#include "memory/stream_uses.hpp"

namespace cistern::detail {

/// A sender's slot, and the frame that is being made in it. Only its borrower touches it.
struct Slot {
  Slot(std::uint32_t index, Buffer<std::byte> bytes, Control::Notes& shared_notes);

  /// Starts a new frame, with no arrays yet.
  void restart() {
    header.metadata_bytes = 0;
    header.timeline_value = 0;
    capture_ns.reset();
  }

  // These change nothing if they throw.
  void describe_list(std::size_t count, std::uint64_t element);
  void describe(const FrameLayout& arrays);

  Buffer<std::byte> source;  ///< Perhaps a part of the user's allocation.
  Buffer<std::byte> memory;  ///< The same bytes, with streams of their own.
  StreamUses& uses;
  Control::Notes& notes;
  FrameHeader header;
  std::optional<std::int64_t> capture_ns;
  FrameLayout layout;  ///< Stale while the frame is a plain list.
};

/// Throws `InvalidArgument` unless `size_bytes` fit a slot.
void require_fit(std::size_t size_bytes, std::size_t slot_bytes);

}  // namespace cistern::detail
