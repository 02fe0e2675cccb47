#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "cistern/core/stream.hpp"
#include "cistern/memory/buffer.hpp"
#include "cistern/points/grid_view.hpp"
#include "cistern/points/point_view.hpp"
#include "cistern/points/voxel.hpp"
#include "cistern/points/voxel_grid_options.hpp"

namespace cistern {

namespace detail {
struct GridState;
}

/// What a build met. An occupied voxel is kept, sparse, or left out because its points coincide.
struct GridSummary {
  std::uint64_t points = 0;    ///< All that were given, unused ones included.
  std::uint64_t skipped = 0;   ///< Not finite, or with an index that does not fit 32 bits.
  std::uint64_t occupied = 0;  ///< Voxels that hold a point.
  std::uint64_t sparse = 0;    ///< Occupied voxels with fewer than `min_points`.
  std::uint64_t voxels = 0;    ///< Voxels kept.

  /// Bounds of the points in voxels; zero if there are none.
  std::array<double, 3> min{};
  std::array<double, 3> max{};

  std::uint64_t out_of_range = 0;  ///< Points that `min_range` or `max_range` dropped.

  friend bool operator==(const GridSummary&, const GridSummary&) = default;
};

/// A grid in host memory. It owns its voxels and is untouched by later builds.
class HostGrid {
 public:
  HostGrid() = default;
  HostGrid(const GridSummary& summary, Buffer<Voxel> voxels)
      : summary_(summary), voxels_(std::move(voxels)) {}

  const GridSummary& summary() const { return summary_; }

  /// The kept voxels, sorted by (ix, iy, iz).
  std::span<const Voxel> voxels() const& { return voxels_.span(); }
  std::span<const Voxel> voxels() const&& = delete;

 private:
  GridSummary summary_;
  Buffer<Voxel> voxels_;
};

/// The voxels that a lookup gives for each point. The value is their number.
enum class Neighbours : std::uint8_t {
  Own = 1,
  Faces = 7,  ///< Its own, then those at -x, +x, -y, +y, -z and +z.
  All = 27,   ///< Sorted by index, so its own is at place 13.
};

/// The result of a build, in the memory of the builder's device. Reuse one from scan to scan: it
/// keeps its memory. Builds and downloads of one grid run in call order, on whatever streams,
/// and one thread at a time makes those calls.
class VoxelGrid {
 public:
  VoxelGrid();

  VoxelGrid(VoxelGrid&&) noexcept = default;
  VoxelGrid& operator=(VoxelGrid&&) noexcept = default;

  /// Blocking. Sorts the kept voxels and brings them, and nothing else but the summary, to the
  /// host. Throws `CapacityExceeded` if the build met more than `max_voxels`.
  HostGrid download(StreamRef stream) const;

  /// For your own kernels on the build's stream: room for every kept voxel, of which the first
  /// `resident_count()[0]` are filled, in no fixed order. Valid until the next build.
  View<const Voxel> resident_voxels() const;

  /// One element beside the voxels. It is zero after a build that failed.
  View<const std::uint32_t> resident_count() const;

  /// Those of the latest build.
  const VoxelGridOptions& options() const;

  /// Recordable once it has been called after a build of this size. Gives work queued later on
  /// `stream` a way to find voxels. The first call after a build queues the making of an index.
  GridView view(StreamRef stream) const;

  /// Recordable likewise. Sets `found[i * n + k]` to the place in `resident_voxels()` of the k-th
  /// of the n `neighbours` of point i, or to `GridView::kNone`. The device must reach both views.
  void lookup(const PointView& points, Neighbours neighbours, View<std::int32_t> found,
              StreamRef stream) const;

 private:
  friend class VoxelGridBuilder;
  friend class VoxelMap;
  friend struct detail::GridState;

  const std::shared_ptr<detail::GridState>& state() const;

  std::shared_ptr<detail::GridState> state_;
};

}  // namespace cistern
