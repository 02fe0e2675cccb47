#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "cistern/core/stream.hpp"
#include "cistern/memory/buffer.hpp"
#include "cistern/points/voxel.hpp"

namespace cistern {

namespace detail {
struct GridState;
}

/// What a build met. An occupied voxel is kept, sparse, or left out because its points coincide.
struct GridSummary {
  std::uint64_t points = 0;    ///< All that were given, skipped ones included.
  std::uint64_t skipped = 0;   ///< Not finite, or with an index that does not fit 32 bits.
  std::uint64_t occupied = 0;  ///< Voxels that hold a point.
  std::uint64_t sparse = 0;    ///< Occupied voxels with fewer than `min_points`.
  std::uint64_t voxels = 0;    ///< Voxels kept.

  /// Bounds of the points that were not skipped; zero if there are none.
  std::array<double, 3> min{};
  std::array<double, 3> max{};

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

 private:
  friend class VoxelGridBuilder;

  const std::shared_ptr<detail::GridState>& state() const;

  std::shared_ptr<detail::GridState> state_;
};

}  // namespace cistern
