#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "cistern/memory/pool.hpp"
#include "cistern/points/voxel_grid.hpp"
#include "cistern/points/voxel_grid_options.hpp"

namespace cistern {

namespace detail {
struct MapState;
}

/// The exact sums of every occupied voxel, kept or not, in host memory: what a `.cgrid` file holds.
/// A `VoxelMapBuilder` makes one, and can add to it later as if it had seen all points at once.
/// A map never changes, and its copies share their memory.
class VoxelMap {
 public:
  /// Blocking. Reads a `.cgrid` file. Throws `IoError`, or `FormatError` if it is damaged.
  static VoxelMap read(const std::filesystem::path& path);

  /// Blocking. Default options with the leaf and convention of a `.cgrid` file, or nothing if
  /// `path` is no such file. Throws `FormatError` if its header is damaged.
  static std::optional<VoxelGridOptions> stored_options(const std::filesystem::path& path);

  // With no move operations, no map is ever empty.
  VoxelMap(const VoxelMap&) = default;
  VoxelMap& operator=(const VoxelMap&) = default;

  const VoxelGridOptions& options() const;
  const GridSummary& summary() const;

  /// Blocking. The kept voxels: the same bytes that a `VoxelGridBuilder` gives.
  HostGrid grid() const;

  /// Blocking. The same, resident on the pool's device.
  VoxelGrid upload(const Pool& pool, StreamRef stream) const;

  /// Blocking. Writes the sums if the name ends with `.cgrid`, and else the kept voxels as
  /// `write_grid` does. An existing file is replaced only by a complete one.
  void write(const std::filesystem::path& path) const;

 private:
  friend struct detail::MapState;

  explicit VoxelMap(std::shared_ptr<const detail::MapState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::MapState> state_;
};

}  // namespace cistern
