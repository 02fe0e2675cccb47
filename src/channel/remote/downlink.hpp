#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "channel/remote/tray.hpp"
#include "channel/remote/wire.hpp"
#include "cluster/flow.hpp"

namespace cistern::detail::remote {

/// A receiver on this rank. Its links hold it until their senders have heard of its end.
struct Sink {
  std::string name;
  Pool pool;
  std::optional<Stream> stream;  ///< If the pool is a GPU's.
  LagPolicy lag = LagPolicy::HoldSender;
  std::shared_ptr<Tray> tray;  ///< Null after its end.
  std::uint64_t roster_key = 0;
  bool answered = false;  ///< By some sender.
};

/// Receives the frames of one sender into a receiver's pool.
class Downlink {
 public:
  /// Throws `FormatError` if `begin` makes no sense.
  Downlink(Wire& wire, StagingPools& staging, std::shared_ptr<Sink> sink, const Mail& begin);

  const Sink& sink() const { return *sink_; }

  /// `Frame` or `End`.
  void handle(const Mail& mail);

  /// Whether it got anywhere.
  bool advance();
  bool transferring() const { return flow_.busy(); }
  bool closed() const { return closed_; }

  /// Tells the receiver, once, and throws later frames away.
  void finish(ChannelStatus status, const std::exception_ptr& error);

 private:
  bool wanted() const { return batch_ && sink_->tray; }
  Parcel unpack(const Mail& mail) const;
  bool give_credit();
  bool goes_alone(const Parcel& parcel) const;
  void start(Parcel& parcel);
  void deliver();
  void fail(const std::exception_ptr& error);

  Wire& wire_;
  const std::shared_ptr<Sink> sink_;
  const int rank_;
  const Message terms_;
  std::shared_ptr<Tray::Batch> batch_;  // Until it is finished.
  std::deque<Parcel> arriving_;
  std::size_t started_ = 0;  // Of those, the ones that are in the flow.
  Inflow flow_;
  std::uint64_t arrived_ = 0;
  std::uint64_t credited_ = 0;
  std::optional<Ending> ending_;
  bool closed_ = false;
};

}  // namespace cistern::detail::remote
