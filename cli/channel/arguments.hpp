#pragma once

#include "command_line.hpp"

namespace cistern::cli::channel {

/// Adds `cistern publish`, `channels` and `demo`, which share a file since it is slow to compile.
void add_commands(CLI::App& app);

}  // namespace cistern::cli::channel
