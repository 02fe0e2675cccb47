#include "channel/list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "channel/json.hpp"
#include "console.hpp"
#include "figures.hpp"

namespace cistern::cli::channel {
namespace {

std::string as_table(const std::vector<ChannelInfo>& channels) {
  std::size_t width = std::string_view("NAME").size();
  for (const ChannelInfo& info : channels) width = std::max(width, info.name.size());
  const auto row = [&](const std::string& name, const auto&... cells) {
    return fmt::format("{:<{}}", name, width) +
           fmt::format("  {:<8} {:>9} {:>9} {:>9} {:>11} {:>10} {:>8}\n", cells...);
  };
  std::string table =
      row("NAME", "SENDER", "RECEIVERS", "SLOT", "FRAMES/S", "BYTES/S", "PUBLISHED", "DROPPED");
  for (const ChannelInfo& info : channels) {
    table += !info.has_sender
                 ? row(info.name, "none", info.receivers, "-", "-", "-", "-", "-")
                 : row(info.name, info.device, info.receivers,
                       describe_bytes(static_cast<double>(info.max_frame_bytes)),
                       fmt::format("{:.1f}", info.frames_per_second),
                       describe_bytes(info.bytes_per_second) + "/s", info.published, info.dropped);
  }
  return table;
}

}  // namespace

void list(bool json) {
  require_standard_output();
  const std::vector<ChannelInfo> channels = list_channels();
  if (json) return print_result(as_json(channels));
  if (channels.empty()) return print_message("No channel is live; 'cistern publish' opens one.");
  print_result(as_table(channels));
}

}  // namespace cistern::cli::channel
