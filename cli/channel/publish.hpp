#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cistern::cli::channel {

struct PublishRequest {
  std::string name;
  std::vector<std::string> files;
  double rate_hz = 10;  ///< Zero is as fast as the receivers allow.
  bool loop = false;
  std::string device = "auto";
  std::size_t receivers = 1;  ///< To wait for before the first frame.
  double timeout_s = 0;       ///< For that wait. Zero is no limit.
};

/// Reads all the files, and then replays them as frames.
void publish(const PublishRequest& request);

}  // namespace cistern::cli::channel
