#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cistern/points/voxel_grid_options.hpp"

namespace cistern::cli::voxelize {

/// As an input, standard input; as the output, standard output.
inline constexpr std::string_view kStandardStream = "-";

struct Request {
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  VoxelGridOptions grid;
  std::string device = "auto";
  unsigned repeat = 0;  ///< Warm builds after the first.
  bool json = false;
};

std::filesystem::path input_path(const std::string& input);

/// Reads the inputs, builds their grid, writes it and reports.
void run(const Request& request);

}  // namespace cistern::cli::voxelize
