#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cistern/points/aligner.hpp"
#include "listener.hpp"

namespace cistern::cli::align {

struct Request {
  std::string map;
  std::vector<std::string> scans;
  std::optional<std::string> channel;  ///< If `scans` names one.
  std::optional<std::string> output;
  Pose guess;
  VoxelGridOptions grid;
  AlignOptions search;
  ListenOptions listen;
  std::string device = "auto";
  bool json = false;
};

/// Builds the map, follows the scans through it and reports their poses.
void run(const Request& request);

}  // namespace cistern::cli::align
