#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "cistern/points/voxel.hpp"

namespace cistern {

enum class GridFormat : std::uint8_t {
  Csv,  ///< Every number of every voxel.
  Pcd,  ///< The means, with normals and counts.
  Ply,  ///< Likewise.
  Png,  ///< A picture from above, coloured by height.
};

/// By the extension, in either case; nothing for any other.
std::optional<GridFormat> grid_format_of(const std::filesystem::path& path);

/// Blocking. Writes the voxels of a grid whose cells measure `leaf`. The format follows the
/// extension, and is CSV for any other name. An existing file is replaced only by a complete one.
/// Throws `IoError`, or `InvalidArgument` if no grid can have that leaf.
void write_grid(std::span<const Voxel> voxels, double leaf, const std::filesystem::path& path);

}  // namespace cistern
