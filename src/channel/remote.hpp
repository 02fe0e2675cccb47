#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "channel/frame_header.hpp"
#include "cistern/channel/receiver.hpp"

// Where the two ends of a channel meet the transport between hosts.

namespace cistern::detail {

/// What must cross with `frame.bytes()`. It is valid while the frame is held.
struct Envelope {
  FrameHeader header;
  std::span<const std::byte> notes;
};
Envelope envelope_of(const Frame& frame);

/// A frame that has come whole from another host. The receiver checks its header and notes.
struct Parcel {
  FrameHeader header;
  std::vector<std::byte> notes;
  Buffer<std::byte> payload;  ///< From the receiver's pool, with no work left on it.
  std::uint64_t dropped = 0;  ///< Frames that were lost since the parcel before.
};

/// A receiver's subscription to the senders of its name on other hosts.
class Inlet {
 public:
  virtual ~Inlet() = default;

  /// Whether `take` has something to tell. Cheap, and never blocks.
  virtual bool ready() const = 0;

  /// The next parcel, `Ended` or `SenderLost` once for each sender, or else `Timeout`. Never
  /// blocks. Throws, once, why a sender cannot be received from.
  virtual ChannelResult<Parcel> take() = 0;
};

/// Null unless the options' cluster has other hosts. Any thread calls `wake` after `ready` has
/// become true, and none does after the inlet's end.
std::unique_ptr<Inlet> open_inlet(std::string_view name, const Pool& pool,
                                  const ReceiverOptions& options, std::function<void()> wake);

/// Serves a sender's receivers on other hosts, through a local `Receiver` for each.
class Outlet {
 public:
  /// Comes after the sender has closed its queue. Blocks until the frames left in it have crossed.
  virtual ~Outlet() = default;

  /// Comes before the sender closes its queue. From its return on, no `Receiver` is made.
  virtual void admit_no_more() = 0;
};

/// Null unless the options' cluster has other hosts. The sender is open on this host, with slots of
/// `options.max_frame_bytes` at `location`. What any thread passes to `fail`, the sender's next
/// loan throws. Throws `InvalidState` if the name has a sender on another host.
std::unique_ptr<Outlet> open_outlet(std::string_view name, const Location& location,
                                    const SenderOptions& options,
                                    std::function<void(std::exception_ptr)> fail);

}  // namespace cistern::detail
