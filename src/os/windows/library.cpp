#include "os/library.hpp"

#include <stdexcept>

#include "os/windows/files.hpp"

namespace cistern::os {
namespace {

namespace fs = std::filesystem;

/// Never from the working folder or PATH, where anybody may have left a file.
HMODULE load(const fs::path& file) {
  constexpr DWORD kSafePlaces = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  if (!file.has_parent_path()) return LoadLibraryExW(file.c_str(), nullptr, kSafePlaces);
  return LoadLibraryExW(full_name(file).c_str(), nullptr,
                        kSafePlaces | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
}

[[noreturn]] void throw_unloaded(const fs::path& file) {
  const std::string reason = std::system_category().message(static_cast<int>(GetLastError()));
  throw std::runtime_error(file.string() + ": " + reason);
}

fs::path file_of(HMODULE module) {
  return text_from([&](wchar_t* to, DWORD room) { return GetModuleFileNameW(module, to, room); });
}

}  // namespace

Library::Library(std::string_view name, int version, const fs::path& folder)
    : handle_(load(folder / (std::string(name) + '-' + std::to_string(version) + ".dll"))) {
  if (handle_ != nullptr) return;
  const fs::path plain = folder / (std::string(name) + ".dll");
  handle_ = load(plain);
  if (handle_ == nullptr) throw_unloaded(plain);
}

Library::Library(const fs::path& file) : handle_(load(file)) {
  if (handle_ == nullptr) throw_unloaded(file);
}

fs::path Library::file() const { return file_of(static_cast<HMODULE>(handle_)); }

fs::path Library::own_file() {
  static const wchar_t anchor = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      &anchor, &module);
  return file_of(module);
}

std::string Library::loader_advice(std::string_view /*package*/) {
  return "install your GPU's driver";
}

void* Library::address_of(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace cistern::os
