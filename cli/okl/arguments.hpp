#pragma once

#include "command_line.hpp"

namespace cistern::cli::okl {

/// Adds `cistern okl`.
void add_command(CLI::App& app);

}  // namespace cistern::cli::okl
