#pragma once

#include <cstdint>

#include "channel/roster.hpp"
#include "cistern/memory/sharing.hpp"

// What a sender sends to a receiver's socket, in this order: a welcome, its timeline if it has one,
// and each slot as it is made. Nothing goes the other way.

namespace cistern::detail {

enum class Refusal : std::uint8_t {
  None,
  TooManySlots,    ///< Its holds would need more than `ChannelLimits::kSlots`.
  TooFewOwnSlots,  ///< Its holds could take all of the sender's own buffers.
};

struct Welcome {
  static constexpr const char* kName = "welcome";

  NativeHandle handle;  ///< Of the `Control`.
  struct {
    std::uint32_t version = kProtocolVersion;
    Incarnation sender = 0;
    Incarnation receiver = 0;
    Refusal refusal = Refusal::None;
    std::uint8_t allows_copy = 0;
    std::uint8_t has_timeline = 0;
    std::uint8_t own_slots = 0;   ///< It makes no more, and so may wait for a frame's release.
    std::uint64_t most_held = 0;  ///< With a refusal: the `max_held` that would have passed.
    MemoryDescriptor control;
  } descriptor;
};

struct SlotOffer {
  static constexpr const char* kName = "slot";

  NativeHandle handle;
  struct {
    MemoryDescriptor memory;
    std::uint64_t offset_bytes = 0;
    std::uint64_t size_bytes = 0;
  } descriptor;
};

}  // namespace cistern::detail
