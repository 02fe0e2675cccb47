#pragma once

#include <string>
#include <vector>

#include "cistern/points/voxel_grid_options.hpp"
#include "command_line.hpp"
#include "listener.hpp"

// The options that `voxelize` and `align` share.

namespace cistern::cli {

void add_grid_options(CLI::App& command, VoxelGridOptions& grid, std::string& device);

/// Takes the leaf and the convention of the first `.cgrid` file among `inputs`, unless the command
/// line names them.
void adopt_stored_options(const CLI::App& command, const std::vector<std::string>& inputs,
                          VoxelGridOptions& grid);

void add_listen_options(CLI::App& command, ListenOptions& listen);

/// The channel that `inputs` name, or nothing if they are files. Throws `UsageError` if the
/// options do not suit them.
std::optional<std::string> channel_of(const CLI::App& command,
                                      const std::vector<std::string>& inputs,
                                      const ListenOptions& listen);

}  // namespace cistern::cli
