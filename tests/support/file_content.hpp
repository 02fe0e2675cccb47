#pragma once

#include <filesystem>
#include <string>

namespace cistern::test {

/// Every byte of a file, or nothing if it is absent.
std::string content_of(const std::filesystem::path& path);

}  // namespace cistern::test
