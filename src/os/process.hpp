#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cistern::os {

/// Whether this system has `run_program` and `LoadedCode`. If not, they throw.
bool runs_compilers();

/// Blocking. Runs the program `command[0]`, found by `PATH`, with no shell and no input, and writes
/// all that it prints to `log`. `settings`, such as "NAME=value", replace those of this process.
/// Returns whether it succeeded. Throws `std::system_error` if it cannot start.
bool run_program(const std::vector<std::string>& command, const std::vector<std::string>& settings,
                 const std::filesystem::path& log);

}  // namespace cistern::os
