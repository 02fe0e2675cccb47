#pragma once

#include <optional>

#include "channel/messages.hpp"
#include "channel/sender/outbox.hpp"
#include "cistern/memory/handle_socket.hpp"
#include "cistern/memory/timeline.hpp"

namespace cistern::detail {

/// A receiver as its sender knows it, and the handles that it has yet to get. They are pushed, so
/// that it can read the frames of a sender that has gone since.
class Guest {
 public:
  using Greeting = decltype(Welcome::descriptor);

  Guest(std::filesystem::path address, Terms terms, const Greeting& greeting)
      : address_(std::move(address)), terms_(terms), greeting_(greeting) {}

  Incarnation incarnation() const { return greeting_.receiver; }
  const Terms& terms() const { return terms_; }
  bool refused() const { return greeting_.refusal != Refusal::None; }

  /// Sends what the socket has room for. Throws `IoError`, and may be called again.
  void deliver(const Outbox& outbox, const std::optional<Timeline>& timeline);

  std::size_t messages_sent() const { return sent_; }
  bool up_to_date(const Outbox& outbox) const;

 private:
  bool connect();
  bool send_next(const Outbox& outbox, const std::optional<Timeline>& timeline);

  std::filesystem::path address_;
  Terms terms_;
  Greeting greeting_;
  std::optional<HandleSocket> socket_;
  std::size_t sent_ = 0;
  bool closed_ = false;
};

}  // namespace cistern::detail
