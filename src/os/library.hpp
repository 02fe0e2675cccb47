#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cistern::os {

/// A shared library that is loaded at run time and never unloaded, since drivers leave threads and
/// exit handlers behind.
class Library {
 public:
  /// `Library("vulkan", 1)` is libvulkan.so.1 or vulkan-1.dll, in `folder` or else wherever the
  /// loader looks. Throws `std::runtime_error` with the loader's reason.
  Library(std::string_view name, int version, const std::filesystem::path& folder = {});

  /// Likewise, the library in exactly this file.
  explicit Library(const std::filesystem::path& file);

  /// Where it was found, at the end of any links. Empty if the loader does not tell.
  std::filesystem::path file() const;

  /// Likewise, the program or shared library that Cistern is part of.
  static std::filesystem::path own_file();

  /// How to get the loader of a GPU API, which Debian has in `package`.
  static std::string loader_advice(std::string_view package);

  /// Null if the library has no such function.
  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace cistern::os
