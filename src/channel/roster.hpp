#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>

#include "channel/control.hpp"
#include "channel/names.hpp"
#include "os/lifeline.hpp"
#include "os/mapping.hpp"
#include "os/meeting_file.hpp"

namespace cistern::detail {

/// Tells those who have had one place apart. Never 0.
using Incarnation = std::uint32_t;

/// The content of the file by which a channel's ends meet, and which outlasts any of them. A place
/// counts only while its lifeline is alive and its incarnation is set, which comes last. So
/// whatever a dead process has left is ignored, and overwritten by the next.
struct RosterPage {
  static constexpr std::uint64_t kMagic = 0x316e'7265'7473'6963;
  static constexpr std::size_t kSender = ChannelLimits::kReceivers;  ///< The others are seats.
  static constexpr std::size_t kPlaces = kSender + 1;

  struct Place {
    std::atomic<Incarnation> incarnation;
    std::atomic<Incarnation> admitted;  ///< The last receiver that a sender has dealt with.
    std::atomic<std::uint32_t> mail;    ///< Changes when something was sent to its socket.
    std::atomic<std::uint8_t> drops;
    std::atomic<std::uint8_t> max_held;
    std::atomic<std::uint8_t> leaving;
    Bell bell;
  };

  /// For `list_channels`.
  struct Figures {
    std::atomic<DeviceKind> device_kind;
    std::atomic<std::int32_t> device_index;
    std::atomic<std::uint64_t> max_frame_bytes;
    std::atomic<std::uint64_t> published;
    std::atomic<std::uint64_t> dropped;
    std::atomic<double> frames_per_second;
    std::atomic<double> bytes_per_second;
  };

  // Every version keeps these three, so that each can tell whether another's file is in use.
  std::atomic<std::uint64_t> magic;
  std::atomic<std::uint32_t> version;
  std::array<std::atomic<std::uint32_t>, kPlaces> lifelines;

  std::atomic<std::uint64_t> key;  ///< Random, so that two ranks can tell that they share the file.
  std::atomic<Incarnation> last_incarnation;
  std::atomic<std::uint32_t> arrivals;  ///< Changes after a place has been taken.
  std::array<Place, kPlaces> places;
  alignas(Control::kApart) Figures figures;

  bool alive(std::size_t place) const { return os::Lifeline::alive(lifelines[place]); }

  /// Who has that place, or 0.
  Incarnation occupant(std::size_t place) const {
    const Incarnation before = places[place].incarnation.load();
    return alive(place) && places[place].incarnation.load() == before ? before : 0;
  }
};

/// A channel's roster, mapped. Failures throw `std::system_error`.
class Roster {
 public:
  static constexpr std::size_t kFileBytes = 4096;

  /// Takes a file that has at least that size.
  Roster(ChannelName name, os::MeetingFile file);

  /// Nothing if the channel has none.
  static std::optional<Roster> existing(const ChannelName& name);

  const ChannelName& name() const { return name_; }
  os::MeetingFile& file() { return file_; }
  RosterPage& page() const { return *static_cast<RosterPage*>(mapping_->data()); }
  std::shared_ptr<const RosterPage> share_page() const { return {mapping_, &page()}; }

  /// Whether the place has an owner. Unlike its lifeline, this sees through a file that a restart
  /// of the machine has left. It does not know of this roster's own mark.
  bool taken(std::size_t place) const { return page().alive(place) && file_.marked(place); }
  bool in_use() const;

  /// Clears the lifeline of another's place that is not taken, if nobody else has the turn.
  void bury_if_missing(std::size_t place);

  /// Removes the channel's files, unless it is in use or another process keeps the turn.
  void remove_if_unused() noexcept;

 private:
  ChannelName name_;
  os::MeetingFile file_;
  std::shared_ptr<os::Mapping> mapping_;
};

}  // namespace cistern::detail
