#pragma once

#include "command_line.hpp"

namespace cistern::cli::voxelize {

/// Adds `cistern voxelize`, which checks its arguments and runs when `app` parses them.
void add_command(CLI::App& app);

}  // namespace cistern::cli::voxelize
