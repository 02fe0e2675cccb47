#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cistern::cli {

/// The file that an argument names. Arguments are UTF-8, which `path` assumes on Linux alone.
inline std::filesystem::path path_of(std::string_view argument) {
  return std::u8string(argument.begin(), argument.end());
}

}  // namespace cistern::cli
