#pragma once

#include <filesystem>

namespace cistern::os {

/// The value of a variable that names a file or folder, or empty. `getenv` may lose its letters.
std::filesystem::path environment_path(const char* name);

/// For this process and the programs that it runs. No other thread may be reading the environment.
void set_environment(const char* name, const char* value);

/// As `std::atexit`, but `handler` learns the exit status. Forked children inherit it.
void at_exit(void (*handler)(int status));

}  // namespace cistern::os
