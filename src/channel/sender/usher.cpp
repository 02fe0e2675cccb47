#include "channel/sender/usher.hpp"

#include <algorithm>
#include <system_error>

#include "channel/wait.hpp"

namespace cistern::detail {
namespace {

constexpr std::chrono::seconds kPatienceForDelivery{1};

}  // namespace

Usher::Usher(const ChannelName& name, Outbox& outbox, std::optional<Timeline> timeline, Rules rules)
    : outbox_(outbox),
      timeline_(std::move(timeline)),
      rules_(rules),
      membership_(name, std::nullopt),
      meter_(outbox, membership_.page().figures) {
  make_round();
  try {
    thread_ = os::start_quiet_thread("cistern-usher", [this] { run(); });
  } catch (const std::system_error& error) {
    throw OutOfMemory(name.label(), ": its thread cannot start (", error.what(), ")");
  }
}

Usher::~Usher() {
  stopping_ = true;
  membership_.place().bell.ring_regardless();
  thread_.join();
}

void Usher::run() {
  Bell& bell = membership_.place().bell;
  while (true) {
    const std::uint32_t ticket = bell.arm();
    if (stopping_) return;
    membership_.keep_watch();
    make_round();
    {
      const std::lock_guard lock(mutex_);
      meter_.update();
    }
    bell.sleep(ticket, deadline_in(kWatchPeriod));
  }
}

bool Usher::make_round() noexcept {
  const std::lock_guard lock(mutex_);
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) update(seat);
  bool complete = true;
  bool owing = false;
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    const RosterPage::Place& place = membership_.page().places[seat];
    const Incarnation present = membership_.page().occupant(seat);
    if (!seats_[seat].guest && present != 0 && place.leaving == 0) admit(seat, present);
    if (!seats_[seat].guest || deliver(seat)) continue;
    complete = false;
    const Guest& guest = *seats_[seat].guest;
    if (!guest.refused() && guest.terms().lag == LagPolicy::HoldSender) owing = true;
  }
  if (std::exchange(owing_, owing) != owing) outbox_.hold_back(owing);
  return complete;
}

void Usher::finish_deliveries() noexcept {
  const os::Deadline deadline = deadline_in(kPatienceForDelivery);
  while (!make_round() && !has_passed(deadline)) std::this_thread::sleep_for(kWatchPeriod / 10);
}

void Usher::update(std::size_t seat) {
  std::optional<Guest>& guest = seats_[seat].guest;
  if (!guest) return;
  const RosterPage::Place& place = membership_.page().places[seat];
  std::atomic<std::uint32_t>& left = outbox_.control().seats[seat].left;
  const bool present = membership_.page().occupant(seat) == guest->incarnation();
  // One that leaves before it has read its welcome cannot say so in the queue.
  if (left == 0 && place.leaving != 0 && place.incarnation == guest->incarnation()) {
    left = 1;
    outbox_.bell().ring();
  }
  if (present) return;
  if (!guest->refused()) outbox_.evict(seat, left == 0);
  seats_[seat] = {};
}

void Usher::admit(std::size_t seat, Incarnation incarnation) {
  const RosterPage::Place& place = membership_.page().places[seat];
  const Terms terms = {place.drops != 0 ? LagPolicy::DropOldest : LagPolicy::HoldSender,
                       place.max_held};
  if (membership_.page().occupant(seat) != incarnation) return;  // They may be another's.
  Guest::Greeting greeting = judge(terms);
  greeting.sender = membership_.incarnation();
  greeting.receiver = incarnation;
  greeting.allows_copy = rules_.allows_copy;
  greeting.own_slots = rules_.own_slots;
  greeting.has_timeline = timeline_.has_value();
  const Guest& guest = seats_[seat].guest.emplace(membership_.name().socket(seat), terms, greeting);
  if (!guest.refused()) outbox_.admit(seat, terms);
}

/// Whatever the receivers hold, the sender must find a slot without waiting for one that drops.
Guest::Greeting Usher::judge(const Terms& terms) const {
  const bool drops = terms.lag == LagPolicy::DropOldest;
  std::size_t room =
      rules_.own_slots ? outbox_.slots() - 1 : ChannelLimits::kSlots - 2 * outbox_.depth();
  for (const Seat& seat : seats_) {
    if (!seat.guest || seat.guest->refused()) continue;
    const Terms& other = seat.guest->terms();
    if (!rules_.own_slots || (drops && other.lag == LagPolicy::DropOldest)) room -= other.max_held;
  }
  if (terms.max_held <= room) return {};
  return {.refusal = rules_.own_slots ? Refusal::TooFewOwnSlots : Refusal::TooManySlots,
          .most_held = room};
}

bool Usher::deliver(std::size_t seat) {
  auto& [guest, give_up] = seats_[seat];
  RosterPage::Place& place = membership_.page().places[seat];
  if (guest->up_to_date(outbox_) || place.leaving != 0) return true;
  const std::size_t sent = guest->messages_sent();
  try {
    guest->deliver(outbox_, timeline_);
    give_up.reset();
  } catch (const std::exception& error) {
    // A receiver that is just dying fails a delivery too, but is soon evicted.
    if (!give_up) give_up = deadline_in(kPatienceForDelivery);
    if (has_passed(*give_up)) {
      give_up = os::Deadline::max();
      outbox_.keep_fault(std::make_exception_ptr(IoError(membership_.name().label(),
                                                         ": a receiver cannot be sent its slots (",
                                                         error.what(), ")")));
    }
  }
  if (guest->messages_sent() != sent) {
    ++place.mail;
    place.admitted = guest->incarnation();
    place.bell.ring();
    outbox_.control().seats[seat].bell.ring();
  }
  return guest->up_to_date(outbox_);
}

}  // namespace cistern::detail
