#include "channel/membership.hpp"

#include <cstring>
#include <random>
#include <system_error>

#include "channel/wait.hpp"
#include "cistern/core/error.hpp"

namespace cistern::detail {
namespace {

constexpr std::chrono::seconds kPatienceForTurn{5};
constexpr std::chrono::milliseconds kSearchPeriod{500};

/// The roster's file, while nobody else may join or remove it.
os::MeetingFile take_turn(const ChannelName& name) {
  const os::Deadline deadline = deadline_in(kPatienceForTurn);
  while (true) {
    os::MeetingFile turn(name.roster());
    if (!turn.take_turn(deadline)) {
      throw IoError(name.label(), ": another process has been joining it for ",
                    kPatienceForTurn.count(), " s; if that one is stopped, continue or kill it");
    }
    if (turn.has_name(name.roster())) return turn;
  }
}

}  // namespace

Membership::Membership(const ChannelName& name, std::optional<Terms> terms) {
  try {
    join(name, terms);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::too_many_files_open) {
      throw IoError(name.label(),
                    ": the process may have no more handles; release some or raise the ",
                    "limit (ulimit -n)");
    }
    throw IoError(name.label(), ": ", name.roster().string(), " cannot be joined (",
                  error.code().message(), "); set CISTERN_RUNTIME_DIR to a local folder with room");
  }
}

void Membership::join(const ChannelName& name, std::optional<Terms> terms) {
  os::MeetingFile turn = take_turn(name);
  if (turn.size_bytes() < Roster::kFileBytes) turn.grow(Roster::kFileBytes);
  // An opening of its own, or a forked child would keep the turn of a process that dies with it.
  roster_.emplace(name, os::MeetingFile(name.roster()));
  agree_on_version();
  for (std::size_t place = 0; place < RosterPage::kPlaces; ++place) {
    if (!roster_->taken(place)) page().lifelines[place] = 0;
  }
  if (!terms && page().alive(RosterPage::kSender)) {
    throw InvalidState(name.label(), " has a sender already; end that one, or use another name");
  }

  if (terms) index_ = free_seat();
  place().incarnation = 0;
  if (terms) {
    listener_.emplace(name.socket(index_));
    place().drops = terms->lag == LagPolicy::DropOldest;
    place().max_held = static_cast<std::uint8_t>(terms->max_held);
    place().leaving = 0;
    place().mail = 0;
  }
  roster_->file().mark(index_);
  lifeline_.emplace(page().lifelines[index_]);
  while (incarnation_ == 0) incarnation_ = ++page().last_incarnation;
  place().incarnation = incarnation_;
  ++page().arrivals;
  page().places[RosterPage::kSender].bell.ring();
}

void Membership::agree_on_version() {
  if (!roster_->in_use()) {
    std::memset(static_cast<void*>(&page()), 0, sizeof(RosterPage));
    std::random_device entropy;
    page().key = std::uint64_t{entropy()} << 32 | entropy();
    page().version = kProtocolVersion;
    page().magic = RosterPage::kMagic;
  } else if (page().magic != RosterPage::kMagic || page().version != kProtocolVersion) {
    throw FormatError(name().label(), " is in use with protocol version ", page().version.load(),
                      ", and this Cistern speaks version ", kProtocolVersion,
                      "; build all its programs with one release");
  }
}

/// The one that was taken longest ago, so that the sender has long let go of its last owner.
std::size_t Membership::free_seat() const {
  std::optional<std::size_t> best;
  for (std::size_t seat = 0; seat < ChannelLimits::kReceivers; ++seat) {
    if (page().alive(seat)) continue;
    if (!best || page().places[seat].incarnation < page().places[*best].incarnation) best = seat;
  }
  if (best) return *best;
  throw InvalidState(name().label(), " has ", ChannelLimits::kReceivers,
                     " receivers, which is the limit; ", "end one, and release its frames");
}

Membership::~Membership() {
  std::error_code ignored;
  if (listener_) std::filesystem::remove(name().socket(index_), ignored);
  lifeline_.reset();
  page().places[RosterPage::kSender].bell.ring();
  roster_->remove_if_unused();
}

void Membership::keep_watch() noexcept {
  if (!has_passed(next_search_)) return;
  if (os::Lifeline::cleared_at_death()) next_search_ = deadline_in(kSearchPeriod);
  try {
    if (index_ != RosterPage::kSender) return roster_->bury_if_missing(RosterPage::kSender);
    for (std::size_t seat = 0; seat < ChannelLimits::kReceivers; ++seat) {
      roster_->bury_if_missing(seat);
    }
  } catch (const std::exception&) {
    // The next search tries again.
  }
}

}  // namespace cistern::detail
