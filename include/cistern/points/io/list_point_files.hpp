#pragma once

#include <filesystem>
#include <vector>

namespace cistern {

/// Blocking. The point files in `folder` and beneath it, sorted, going by their extensions. Hidden
/// files and sidecars are passed over; docs/formats.md has the rules. Throws `IoError` if a folder
/// or a link cannot be read, and `FormatError` if there is no tile, or one would be lost or
/// doubled.
std::vector<std::filesystem::path> list_point_files(const std::filesystem::path& folder);

}  // namespace cistern
