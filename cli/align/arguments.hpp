#pragma once

#include "command_line.hpp"

namespace cistern::cli::align {

/// Adds `cistern align`, which checks its arguments and runs when `app` parses them.
void add_command(CLI::App& app);

}  // namespace cistern::cli::align
