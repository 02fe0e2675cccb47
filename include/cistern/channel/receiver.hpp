#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "cistern/channel/frame.hpp"
#include "cistern/channel/options.hpp"
#include "cistern/channel/result.hpp"
#include "cistern/core/native_handle.hpp"
#include "cistern/memory/pool.hpp"

namespace cistern {
namespace detail {
class ReceiverState;
}

/// How frames come from a sender to a receiver.
struct ChannelRoute {
  Scope scope = Scope::Local;
  bool copies = false;  ///< Else the receiver reads the very memory that the sender wrote.
  Location location;    ///< Of the frames that it gets.
};

struct ReceiverStats {
  std::uint64_t received = 0;
  std::uint64_t dropped = 0;  ///< Counted when a later frame is received.
  std::uint64_t bytes_copied = 0;
  std::uint64_t slots_mapped = 0;  ///< Each slot of a sender is mapped once.
};

/// A reading end of a named channel. One thread at a time receives; any may call `cancel`, `stats`
/// and `route`. A forked child cannot use it, and its copy ends without effect.
class Receiver {
 public:
  /// Blocking. Joins the channel, which need not have a sender yet, and gets the frames that are
  /// published from now on. They are in memory that the pool's device reaches: the sender's own if
  /// possible, else a copy in the pool. Throws `InvalidState` if the channel has 64 receivers.
  Receiver(std::string_view name, const Pool& pool, const ReceiverOptions& options = {});

  /// Likewise, with a pool of its own.
  Receiver(std::string_view name, const Location& location, const ReceiverOptions& options = {});

  Receiver(Receiver&&) noexcept;
  Receiver& operator=(Receiver&&) noexcept;

  /// Blocking. Leaves, after the streams that still read released frames. Held frames stay valid.
  ~Receiver();

  /// Blocking. The next frame, which is complete, so that the host and any stream may read it at
  /// once. It counts as used on `stream`. `Ended` and `SenderLost` come once for each sender; the
  /// call after that waits for a new one.
  ///
  /// Throws `InvalidState` if `max_held` frames are held. It throws once, and then waits for a new
  /// sender, if this one refuses it, cannot be reached without a forbidden copy (`Unavailable`) or
  /// sends what makes no sense (`FormatError`).
  ChannelResult<Frame> receive(StreamRef stream) { return receive(ChannelTimeout::max(), stream); }
  ChannelResult<Frame> receive(ChannelTimeout timeout, StreamRef stream);

  /// Likewise, for a frame that the host, or only Cistern's calls, will read.
  ChannelResult<Frame> receive(ChannelTimeout timeout = ChannelTimeout::max());

  /// As `receive`, and never wait for the sender.
  ChannelResult<Frame> try_receive(StreamRef stream) { return receive({}, stream); }
  ChannelResult<Frame> try_receive() { return receive(ChannelTimeout{}); }

  /// For `poll` or `epoll`: readable while `try_receive` has something to tell, and now and then
  /// when it has not. Do not read from it.
  const NativeHandle& poll_handle();

  /// Makes one blocking or timed call, the present or else the next, return `Cancelled`.
  void cancel();

  /// That of the latest frame. Nothing before the first.
  std::optional<ChannelRoute> route() const;

  ReceiverStats stats() const;

 private:
  detail::ReceiverState& state() const;

  std::unique_ptr<detail::ReceiverState> state_;
};

}  // namespace cistern
