#include "os/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <stdexcept>

namespace cistern::os {

Library::Library(std::string_view name, int version, const std::filesystem::path& folder)
    : Library(folder / fmt::format("lib{}.so.{}", name, version)) {}

Library::Library(const std::filesystem::path& file)
    : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
}

std::filesystem::path Library::file() const {
  link_map* loaded = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, &loaded) != 0) return {};
  std::error_code ignored;
  return std::filesystem::canonical(loaded->l_name, ignored);
}

std::filesystem::path Library::own_file() {
  static const char anchor = 0;
  Dl_info symbol;
  link_map* loaded = nullptr;
  const bool found =
      dladdr1(&anchor, &symbol, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP) != 0;
  // The loader has no name for the program itself.
  const bool in_library = found && *loaded->l_name != 0;
  std::error_code ignored;
  return std::filesystem::canonical(in_library ? loaded->l_name : "/proc/self/exe", ignored);
}

std::string Library::loader_advice(std::string_view package) {
  return fmt::format("install {}", package);
}

void* Library::address_of(const char* name) const { return dlsym(handle_, name); }

}  // namespace cistern::os
