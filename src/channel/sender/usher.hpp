#pragma once

#include <array>
#include <mutex>
#include <thread>

#include "channel/membership.hpp"
#include "channel/sender/guest.hpp"
#include "channel/sender/meter.hpp"

namespace cistern::detail {

/// Keeps a sender's receivers in line with the roster: admits them, sends them handles, and evicts
/// those that have gone. It has a thread for that, so the sender need not call. Thread-safe.
class Usher {
 public:
  struct Rules {
    bool own_slots = false;  ///< The sender has those that it was given, and makes no others.
    bool allows_copy = true;
  };

  /// Blocking. Takes the name, and admits the receivers that are there. `outbox` has a slot.
  Usher(const ChannelName& name, Outbox& outbox, std::optional<Timeline> timeline, Rules rules);
  Usher(const Usher&) = delete;
  Usher& operator=(const Usher&) = delete;
  ~Usher();

  std::shared_ptr<const RosterPage> roster() const { return membership_.share_page(); }

  /// Never waits for a receiver. Whether all of them have all the handles. If one that may lose
  /// nothing has not, the outbox lends no slot until a later round.
  bool make_round() noexcept;

  /// Blocking. Gives receivers a moment to make room for the last handles.
  void finish_deliveries() noexcept;

 private:
  struct Seat {
    std::optional<Guest> guest;
    std::optional<os::Deadline> give_up;  // While deliveries fail.
  };

  void run();
  void update(std::size_t seat);
  void admit(std::size_t seat, Incarnation incarnation);
  Guest::Greeting judge(const Terms& terms) const;
  bool deliver(std::size_t seat);

  Outbox& outbox_;
  const std::optional<Timeline> timeline_;
  const Rules rules_;
  Membership membership_;
  Meter meter_;
  std::mutex mutex_;
  std::array<Seat, ChannelLimits::kReceivers> seats_;
  bool owing_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace cistern::detail
