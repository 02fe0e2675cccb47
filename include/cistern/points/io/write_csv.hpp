#pragma once

#include <filesystem>
#include <iosfwd>
#include <span>

#include "cistern/points/voxel.hpp"

namespace cistern {

/// Blocking. Writes a header and one row per voxel, with digits that read back exactly, in any
/// locale. Throws `IoError` if `out` fails.
void write_csv(std::span<const Voxel> voxels, std::ostream& out);

/// Blocking. As above, to a file. An existing file is replaced only by a complete one.
void write_csv(std::span<const Voxel> voxels, const std::filesystem::path& path);

}  // namespace cistern
