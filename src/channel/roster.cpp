#include "channel/roster.hpp"

#include "channel/wait.hpp"

namespace cistern::detail {

static_assert(sizeof(RosterPage) <= Roster::kFileBytes && ChannelLimits::kHeldFrames <= 255);

Roster::Roster(ChannelName name, os::MeetingFile file)
    : name_(std::move(name)),
      file_(std::move(file)),
      mapping_(std::make_shared<os::Mapping>(kFileBytes, os::PageKind::Normal, file_.handle())) {}

std::optional<Roster> Roster::existing(const ChannelName& name) {
  std::optional<os::MeetingFile> file = os::MeetingFile::existing(name.roster());
  if (!file || file->size_bytes() < kFileBytes) return std::nullopt;
  return Roster(name, std::move(*file));
}

bool Roster::in_use() const {
  for (std::size_t place = 0; place < RosterPage::kPlaces; ++place) {
    if (taken(place)) return true;
  }
  return false;
}

void Roster::bury_if_missing(std::size_t place) {
  if (!page().alive(place) || taken(place)) return;
  // Another must not be taking the place just now, as none can in a file that was removed.
  std::optional<os::MeetingFile> turn = os::MeetingFile::existing(name_.roster());
  const bool alone = !file_.has_name(name_.roster()) || (turn && turn->take_turn({}));
  if (alone && !taken(place)) page().lifelines[place] = 0;
}

void Roster::remove_if_unused() noexcept {
  try {
    if (in_use()) return;
    std::optional<os::MeetingFile> turn = os::MeetingFile::existing(name_.roster());
    if (!turn || !turn->take_turn(deadline_in(kWatchPeriod))) return;
    if (!file_.has_name(name_.roster()) || in_use()) return;
    for (std::size_t seat = 0; seat < ChannelLimits::kReceivers; ++seat) {
      std::filesystem::remove(name_.socket(seat));
    }
    os::MeetingFile::remove(name_.roster());
  } catch (const std::exception&) {
    // The files harm nobody, and the next to leave tries again.
  }
}

}  // namespace cistern::detail
