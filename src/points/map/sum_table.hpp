#pragma once

#include <algorithm>
#include <memory>

#include "points/grid_rules.hpp"
#include "points/map/run.hpp"
#include "points/point_source.hpp"

namespace cistern::detail {

/// The most points that are on their way into a table, and so not yet in its count of voxels.
inline constexpr std::size_t kPointsInFlight = std::size_t{1} << 20;
inline constexpr std::size_t kMostPointsInFlight = 4 * kPointsInFlight;

/// A GPU needs large chunks to fill its bus, which only a large table is worth.
inline std::size_t gpu_points_in_flight(std::size_t room) {
  return std::clamp(room, kPointsInFlight, kMostPointsInFlight);
}

/// A worker reads into one lane while the GPU sums from its other.
inline constexpr std::size_t kGpuLanes = 2;

/// Sums on a device that outlast a chunk of points. It takes fewer than 2^32 points in all.
class SumTable {
 public:
  virtual ~SumTable() = default;

  /// Thread-safe for different lanes, of which a worker on the CPU has one. The device can reach
  /// the points. Call it only on an idle lane, while `voxels()` is below the table's room.
  virtual void add(const PointSource& points, std::size_t lane, bool on_host) = 0;

  /// Blocks until the lane is idle: its points have been read, and their voxels counted.
  virtual void wait(std::size_t /*lane*/) {}

  /// About how many are occupied. Thread-safe.
  virtual std::size_t voxels() const = 0;

  /// Blocking. The last call. `spare` is host memory that the device reaches, for each worker.
  virtual Run drain(std::span<Buffer<std::byte>> spare) = 0;
};

std::unique_ptr<SumTable> make_cpu_table(const GridRules& rules, std::size_t room, cpu::Team team);
std::unique_ptr<SumTable> make_cuda_table(Device device, const GridRules& rules, std::size_t room,
                                          cpu::Team team);

}  // namespace cistern::detail
