#pragma once

#include <array>
#include <atomic>
#include <cstddef>

#include "channel/bell.hpp"
#include "channel/frame_header.hpp"
#include "cistern/channel/options.hpp"

namespace cistern::detail {

static_assert(std::atomic<std::uint64_t>::is_always_lock_free);

/// A frame's number plus one, so that zeroed memory names none.
using Stamp = std::uint64_t;

/// The memory that one sender shares with its receivers, as `kProtocolVersion` lays it out. It
/// starts as zeros, and its pages are taken as they are touched.
///
/// Apart from bells, each word has one writer, and each step of the protocol takes effect with one
/// store. So a death leaves nothing half done, and nobody waits for a lock of another process.
struct Control {
  /// Cores fetch cache lines in pairs.
  static constexpr std::size_t kApart = 128;

  enum class State : std::uint32_t { Open, Ended, Abandoned };

  /// The stamp is stored last: a sender that dies before it has published nothing.
  struct alignas(64) Entry {
    std::atomic<Stamp> stamp;
    std::array<std::atomic<std::uint64_t>, sizeof(FrameHeader) / 8> header;
  };

  /// Written by one receiver, once the sender has reset it. It is ignored when that one is dead.
  struct Seat {
    alignas(kApart) Bell bell;
    std::atomic<std::uint32_t> left;  ///< It takes no more frames, but may still hold some.
    alignas(kApart) std::atomic<std::uint64_t> cursor;  ///< The first frame not taken or dropped.
    std::atomic<std::uint64_t> dropped;
    std::array<std::atomic<Stamp>, ChannelLimits::kHeldFrames> held;
  };

  /// They belong to whoever may touch the slot.
  struct Notes {
    std::array<std::byte, ChannelLimits::kLayoutBytes> layout;
    std::array<std::byte, ChannelLimits::kMetadataBytes> metadata;
  };

  Entry& entry(std::uint64_t sequence) { return ring[sequence % ring.size()]; }

  alignas(kApart) std::atomic<State> state;
  std::atomic<std::uint32_t> slots;  ///< How many the sender has made.
  Bell sender_bell;
  alignas(kApart) std::atomic<std::uint64_t> oldest;  ///< Earlier frames can no longer be claimed.
  std::array<Seat, ChannelLimits::kReceivers> seats;
  std::array<Entry, 2 * ChannelLimits::kQueueFrames> ring;
  std::array<Notes, ChannelLimits::kSlots> notes;
};

/// What a receiver has asked for.
struct Terms {
  LagPolicy lag = LagPolicy::HoldSender;
  std::size_t max_held = 0;
};

}  // namespace cistern::detail
