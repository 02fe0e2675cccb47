#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "cistern/points/point_view.hpp"
#include "cistern/points/voxel_map.hpp"

namespace cistern {

struct MapProgress {
  std::uint64_t points = 0;  ///< Read so far.
  double fraction = 0;       ///< Of the files' bytes, from 0 to 1. A pipe counts for nothing.
};

/// Called on the caller's thread, about ten times a second and at the end. It may throw to stop.
using OnProgress = std::function<void(const MapProgress&)>;

/// Sums any number of points on a device, in memory that follows the voxels alone. One thread uses
/// it at a time. If a call fails with part of its points added, later ones throw `InvalidState`.
class VoxelMapBuilder {
 public:
  explicit VoxelMapBuilder(Device device, const VoxelGridOptions& options = {});

  VoxelMapBuilder(VoxelMapBuilder&& other) noexcept;
  VoxelMapBuilder& operator=(VoxelMapBuilder&& other) noexcept;
  ~VoxelMapBuilder();

  /// Blocking. Waits for `stream`, and adds points that lie on the host or the builder's device.
  void add(const PointView& points, StreamRef stream);

  /// Blocking. Throws `InvalidArgument` unless the leaf and the convention are the builder's.
  void add(const VoxelMap& map);

  /// Blocking. Adds point files, folders of tiles and `.cgrid` files, which it reads in chunks on
  /// several threads.
  void add_files(std::span<const std::filesystem::path> paths, const OnProgress& on_progress = {});

  /// Blocking. The map of all that was added. The builder then starts anew. Throws
  /// `CapacityExceeded` past `max_voxels`, or if a voxel has more than 4,294,967,295 points.
  VoxelMap finish();

 private:
  struct State;

  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace cistern
