#include "os/environment.hpp"

#include <cstdlib>
#include <new>

namespace cistern::os {

std::filesystem::path environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void set_environment(const char* name, const char* value) {
  if (setenv(name, value, 1) != 0) throw std::bad_alloc();
}

void at_exit(void (*handler)(int status)) {
  const auto call = [](int status, void* function) {
    reinterpret_cast<void (*)(int)>(function)(status);
  };
  if (on_exit(call, reinterpret_cast<void*>(handler)) != 0) throw std::bad_alloc();
}

}  // namespace cistern::os
