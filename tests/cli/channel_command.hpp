#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <vector>

#include "cistern/channel/receiver.hpp"
#include "cistern/channel/sender.hpp"
#include "command.hpp"

namespace cistern::test {

/// For calls that succeed at once unless a test has failed.
inline constexpr std::chrono::minutes kChannelPatience(1);

/// Runs commands on the channel "lidar", on each backend.
class ChannelCommand : public VoxelizeCommand {
 protected:
  std::string publisher(const std::string& arguments) const {
    return "cistern publish lidar --device " + device().name() + " " + arguments;
  }
  std::string listener(const std::string& arguments) const {
    return command() + "channel:lidar " + arguments;
  }

  const OwnChannels channels;
};

inline std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

}  // namespace cistern::test
