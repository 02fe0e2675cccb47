#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cistern/points/voxel_grid_options.hpp"
#include "inputs.hpp"
#include "listener.hpp"

namespace cistern::cli::voxelize {

struct Request {
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  VoxelGridOptions grid;
  std::string device = "auto";
  unsigned repeat = 0;  ///< Warm builds after the first.
  bool json = false;
  bool progress = false;
  ListenOptions listen;
};

/// Reads the inputs, builds their grid, writes it and reports.
void run_on_files(const Request& request);

/// Builds and reports a grid for each frame of the channel `name`.
void run_on_channel(const std::string& name, const Request& request);

}  // namespace cistern::cli::voxelize
