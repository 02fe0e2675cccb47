#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cistern {

/// A channel that has a live sender or receiver. The sender's figures are up to 50 ms old, and
/// zero or empty while there is none.
struct ChannelInfo {
  std::string name;
  bool has_sender = false;
  std::size_t receivers = 0;
  std::string device;  ///< That of the slots, as the sender names it.
  std::uint64_t max_frame_bytes = 0;
  std::uint64_t published = 0;
  std::uint64_t dropped = 0;
  double frames_per_second = 0;  ///< Over the last one or two seconds, like the next.
  double bytes_per_second = 0;
};

/// Blocking. This user's channels on this host, by name. It disturbs none of them, and leaves out
/// those of another protocol version.
std::vector<ChannelInfo> list_channels();

/// Throws `InvalidArgument` unless `name` can be a channel's.
void validate_channel_name(std::string_view name);

}  // namespace cistern
