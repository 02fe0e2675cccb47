#pragma once

#include "command_line.hpp"

namespace cistern::cli::bandwidth {

/// Adds `cistern bandwidth`.
void add_command(CLI::App& app);

}  // namespace cistern::cli::bandwidth
