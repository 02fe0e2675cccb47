#pragma once

namespace cistern::os {

/// For this process and the programs that it runs. No other thread may be reading the environment.
void set_environment(const char* name, const char* value);

/// As `std::atexit`, but `handler` learns the exit status. Forked children inherit it.
void at_exit(void (*handler)(int status));

}  // namespace cistern::os
