#include "channel/receiver/receiver_state.hpp"

namespace cistern::detail {
namespace {

/// A sender that takes longer is stopped, and admits the receiver before its next frame.
constexpr std::chrono::seconds kPatienceForAdmission{1};

}  // namespace

ReceiverState::ReceiverState(std::string_view name, Pool pool, const ReceiverOptions& options)
    : pool_(std::move(pool)),
      wanted_(pool_.location()),
      allows_copy_(options.allow_copy),
      waiter_(options.wait),
      hands_(std::make_shared<Hands>(options.max_held)),
      membership_(
          std::make_shared<Membership>(ChannelName(name), Terms{options.lag, options.max_held})),
      intake_(membership_, options.lag) {
  hands_->alarm().move_to(roster_bell());
  try {
    watcher_.emplace(*membership_, intake_, hands_->alarm());
    inlet_ = open_inlet(name, pool_, options, [this] { hands_->alarm().ring(); });
  } catch (...) {
    intake_.close();
    throw;
  }
  await_admission();
}

ReceiverState::~ReceiverState() {
  inlet_.reset();
  watcher_.reset();
  intake_.close();
  hands_->forget();
  Waiter(WaitMode::Sleep)
      .until([this] { return !hands_->any_releasing(); }, [this] { return hands_->alarm().bell(); },
             ChannelTimeout::max());
  hands_->alarm().move_to(nullptr);
}

std::shared_ptr<Bell> ReceiverState::roster_bell() const {
  return {membership_, &membership_->place().bell};
}

void ReceiverState::await_admission() const {
  RosterPage::Place& place = membership_->place();
  const os::Deadline deadline = deadline_in(kPatienceForAdmission);
  while (membership_->page().alive(RosterPage::kSender) && !has_passed(deadline)) {
    const std::uint32_t ticket = place.bell.arm();
    if (place.admitted == membership_->incarnation()) return;
    place.bell.sleep(ticket, deadline_in(kWatchPeriod));
  }
}

ChannelResult<Frame> ReceiverState::receive(ChannelTimeout timeout, const StreamRef* stream) {
  if (!watcher_->polled()) return await_frame(timeout, stream);
  try {
    Result result = await_frame(timeout, stream);
    update_flag();
    return result;
  } catch (...) {
    update_flag();
    throw;
  }
}

ChannelResult<Frame> ReceiverState::await_frame(ChannelTimeout timeout, const StreamRef* stream) {
  if (hands_->all_held()) {
    throw InvalidState("receive: this receiver of ", membership_->name().label(), " holds ",
                       hands_->size(),
                       " frames, which is its max_held; release one, or declare more");
  }
  Result result = ChannelStatus::Timeout;
  const ChannelStatus waited =
      waiter_.until([&] { return take(result, stream); }, [this] { return hands_->alarm().bell(); },
                    timeout, [this] { return !link_ || link_->queue().has_frame(); });
  if (waited == ChannelStatus::Cancelled) result = waited;
  return result;
}

bool ReceiverState::has_news() {
  if (hands_->free_hand() == nullptr) return false;
  if (inlet_ && inlet_->ready()) return true;
  if (!link_) return !remote_sender_ && intake_.has_news();
  return link_->sender_status() != ChannelStatus::Ok || link_->queue().has_frame();
}

void ReceiverState::update_flag() {
  const os::Handle flag = watcher_->flag().get();
  if (!has_news()) {
    os::lower_flag(flag);
    hands_->alarm().bell()->arm();
    if (!has_news()) return;
  }
  os::raise_flag(flag);
}

const NativeHandle& ReceiverState::poll_handle() {
  if (!watcher_->polled()) {
    hands_->alarm().has_rung();
    update_flag();
  }
  return watcher_->flag();
}

void ReceiverState::cancel() {
  waiter_.cancel();
  hands_->alarm().ring();
}

void ReceiverState::note_route(const ChannelRoute& route) {
  const std::lock_guard lock(route_mutex_);
  route_ = route;
}

std::optional<ChannelRoute> ReceiverState::route() const {
  const std::lock_guard lock(route_mutex_);
  return route_;
}

ReceiverStats ReceiverState::stats() const {
  return {received_.total(), dropped_.total(), bytes_copied_.total(), slots_mapped_.total()};
}

}  // namespace cistern::detail
