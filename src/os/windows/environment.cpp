#include "os/environment.hpp"

#include <cstdlib>
#include <new>
#include <stdexcept>

#include "os/windows/system.hpp"

namespace cistern::os {

std::filesystem::path environment_path(const char* name) {
  const std::filesystem::path wide = name;
  return text_from(
      [&](wchar_t* to, DWORD room) { return GetEnvironmentVariableW(wide.c_str(), to, room); });
}

void set_environment(const char* name, const char* value) {
  if (_putenv_s(name, value) != 0) throw std::bad_alloc();
}

void at_exit(void (* /*handler*/)(int status)) {
  throw std::runtime_error("Windows tells no handler the exit status");
}

}  // namespace cistern::os
