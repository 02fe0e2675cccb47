#pragma once

#include <filesystem>

namespace cistern::os {

/// As `std::filesystem::canonical`, which on Windows follows no link and loses a server's name.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace cistern::os
