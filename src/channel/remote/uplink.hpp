#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "channel/remote.hpp"
#include "channel/remote/wire.hpp"
#include "cluster/flow.hpp"

namespace cistern::detail::remote {

/// A sender on this rank.
struct Source {
  std::string name;
  Location location;
  SenderOptions options;  ///< With no cluster, which must be able to end.
  std::function<void(std::exception_ptr)> fail;
  std::uint64_t roster_key = 0;
  bool admits = false;  ///< Whether a `Receiver` may be made.
};

/// A receiver on another host.
struct Subscriber {
  int rank = 0;
  Message wish;
  std::string name;
};

/// Stands in for one subscriber at the sender, as a `Receiver`, and sends it frames from the slots.
class Uplink {
 public:
  /// Blocking. Throws why the subscriber cannot be served.
  Uplink(Wire& wire, StagingPools& staging, const Source& source, const Subscriber& subscriber,
         std::uint64_t number);

  int rank() const { return rank_; }
  std::uint64_t end() const { return end_; }
  std::uint64_t number() const { return number_; }

  /// `Credit`, `Quit` or `Done`.
  void handle(const Message& message);

  /// Sends what is left of a stream that has ended, whatever the credits.
  void drain() { draining_ = true; }

  /// Likewise, of one that has not. Its sender then counts as lost.
  void cut_short() { draining_ = cutting_ = true; }

  /// Takes no more frames, and ends after those that are crossing. Only the first call counts.
  void stop(Ending ending);

  /// Whether it got anywhere.
  bool advance();
  bool transferring() const { return flow_.busy(); }
  bool closed() const { return closed_; }

 private:
  Receiver join() const;
  bool may_send() const;
  bool send_next();
  ChannelResult<Frame> next_frame();

  Wire& wire_;
  const Source& source_;
  const int rank_;
  const std::uint64_t end_;
  const std::uint64_t number_;
  ReceiverOptions options_;
  const std::optional<Stream> stream_;
  std::optional<Receiver> receiver_;  // Until it stops.
  std::deque<Frame> crossing_;
  Outflow flow_;

  std::deque<std::size_t> owed_;  // The sizes of the frames that have no credit yet.
  std::size_t owed_bytes_ = 0;
  std::uint64_t dropped_ = 0;
  std::optional<Ending> ending_;  // From the stop until it is sent.
  bool acknowledged_ = false;
  bool draining_ = false;
  bool cutting_ = false;
  bool closed_ = false;
};

}  // namespace cistern::detail::remote
