#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cistern/cluster/cluster.hpp"
#include "cistern/memory/selection.hpp"

namespace cistern {

struct ChannelLimits {
  static constexpr std::size_t kNameLength = 64;
  static constexpr std::size_t kReceivers = 64;
  static constexpr std::size_t kQueueFrames = 256;
  static constexpr std::size_t kHeldFrames = 255;  ///< By one receiver.
  static constexpr std::size_t kSlots = 1024;
  static constexpr std::size_t kLayoutBytes = 16 << 10;    ///< To describe a frame's arrays.
  static constexpr std::size_t kMetadataBytes = 48 << 10;  ///< With its names.
};

/// What happens when a receiver is `queue_frames` behind.
enum class LagPolicy : std::uint8_t {
  HoldSender,  ///< The sender's next loan waits, and nothing is lost.
  DropOldest,  ///< The receiver loses its oldest frame, which is counted.
};

/// How a blocking or timed call passes the time.
enum class WaitMode : std::uint8_t {
  Sleep,
  Spin,  ///< The least latency, for a thread that has a core to itself.
};

struct SenderOptions {
  std::size_t max_frame_bytes = 16 << 20;  ///< The size of a slot.
  /// How far a receiver may lag. Loans and frames that await their stream count towards it.
  std::size_t queue_frames = 8;
  /// If set, it picks the slots' location, for the device of the location that was given.
  std::optional<Profile> profile;
  WaitMode wait = WaitMode::Sleep;
  bool allow_copy = true;  ///< Else a receiver that cannot share the slots is refused.
  /// With one, receivers on its other hosts meet this sender too.
  std::optional<Cluster> cluster;
};

struct ReceiverOptions {
  LagPolicy lag = LagPolicy::HoldSender;
  /// The most frames that it may hold at once. One that its streams still read counts too, but
  /// makes `receive` wait and not throw.
  std::size_t max_held = 2;
  WaitMode wait = WaitMode::Sleep;
  bool allow_copy = true;  ///< Else `receive` throws if it cannot share the sender's slots.
  /// With one, it meets a sender on its other hosts too.
  std::optional<Cluster> cluster;
};

}  // namespace cistern
