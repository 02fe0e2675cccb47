#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "cistern/memory/any_view.hpp"
#include "cistern/memory/pool.hpp"
#include "cistern/points/point_view.hpp"
#include "cistern/points/voxel_grid.hpp"
#include "cistern/points/voxel_grid_options.hpp"

namespace cistern {

/// Turns points into a voxel grid on the pool's device. One thread uses a builder at a time, and
/// its builds run one after another; use two builders on two streams to overlap scans.
///
/// Points are an N x 3 (or wider) array of float32 or float64, or N records with fields "x", "y"
/// and "z" of one of those types. They lie on the host or on the builder's device, and must stay
/// unchanged until the stream has run the build.
class VoxelGridBuilder {
 public:
  static constexpr std::uint64_t kMaxPoints = 0xFFFF'FFFF;

  explicit VoxelGridBuilder(const Pool& pool, const VoxelGridOptions& options = {});

  VoxelGridBuilder(VoxelGridBuilder&& other) noexcept;
  VoxelGridBuilder& operator=(VoxelGridBuilder&& other) noexcept;
  ~VoxelGridBuilder();

  /// Replaces the content of `grid`. Recordable once this builder and `grid` have seen, or
  /// reserved for, as many points. On a GPU, points in plain (not pinned) host memory make it
  /// blocking.
  void build(const AnyView& points, VoxelGrid& grid, StreamRef stream);
  void build(const PointView& points, VoxelGrid& grid, StreamRef stream);

  /// As above, for the first `count[0]` of `points`. The device reads `count` when the build runs,
  /// so one recording serves scans of any size. A count above the view's is an error at download.
  void build(const AnyView& points, View<const std::uint32_t> count, VoxelGrid& grid,
             StreamRef stream);

  /// Makes one grid of several clouds, which may differ in layout and location.
  void build(std::span<const AnyView> clouds, VoxelGrid& grid, StreamRef stream);

  /// Queued. Takes the memory that a build of `points` into `grid` needs, so that one can be
  /// recorded. It reads no point, and leaves the content of `grid`.
  void reserve(const AnyView& points, VoxelGrid& grid, StreamRef stream);

  const VoxelGridOptions& options() const;

 private:
  struct State;

  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace cistern
