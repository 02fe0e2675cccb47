#include "cistern/channel/directory.hpp"

#include <algorithm>
#include <system_error>

#include "channel/roster.hpp"
#include "cistern/core/error.hpp"

namespace cistern {
namespace {

using detail::Roster;
using detail::RosterPage;

std::string device_name(const RosterPage::Figures& figures) {
  const DeviceKind kind = figures.device_kind;
  if (kind != DeviceKind::Cuda && kind != DeviceKind::Vulkan) return "cpu";
  return std::string(name(kind)) + ':' + std::to_string(figures.device_index);
}

ChannelInfo info_of(const Roster& roster) {
  const RosterPage& page = roster.page();
  ChannelInfo info{.name = roster.name().text(), .has_sender = roster.taken(RosterPage::kSender)};
  for (std::size_t seat = 0; seat < ChannelLimits::kReceivers; ++seat) {
    if (roster.taken(seat) && page.places[seat].leaving == 0) ++info.receivers;
  }
  if (!info.has_sender) return info;
  info.device = device_name(page.figures);
  info.max_frame_bytes = page.figures.max_frame_bytes;
  info.published = page.figures.published;
  info.dropped = page.figures.dropped;
  info.frames_per_second = page.figures.frames_per_second;
  info.bytes_per_second = page.figures.bytes_per_second;
  return info;
}

}  // namespace

std::vector<ChannelInfo> list_channels() {
  const std::filesystem::path folder = detail::runtime_folder();
  std::vector<ChannelInfo> channels;
  try {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      const auto name = detail::ChannelName::of_roster(file.path());
      std::optional<Roster> roster =
          name && file.is_regular_file() ? Roster::existing(*name) : std::nullopt;
      if (!roster) continue;
      if (!roster->in_use()) {
        roster->remove_if_unused();
      } else if (roster->page().version == detail::kProtocolVersion) {
        channels.push_back(info_of(*roster));
      }
    }
  } catch (const std::system_error& error) {
    throw IoError("list channels: ", folder.string(), " cannot be read (", error.code().message(),
                  ")");
  }
  std::ranges::sort(channels, {}, &ChannelInfo::name);
  return channels;
}

}  // namespace cistern
