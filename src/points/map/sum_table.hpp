#pragma once

#include <memory>

#include "points/grid_rules.hpp"
#include "points/map/run.hpp"
#include "points/point_source.hpp"

namespace cistern::detail {

/// The most points that all workers together add before one looks at a table's size again.
inline constexpr std::size_t kPointsInFlight = std::size_t{1} << 20;

/// Sums on a device that outlast a chunk of points. It takes fewer than 2^32 points in all.
class SumTable {
 public:
  virtual ~SumTable() = default;

  /// Blocking, and thread-safe for different workers. The device can reach the points. Call it only
  /// while `voxels()` is below the room that the table was made with.
  virtual void add(const PointSource& points, std::size_t worker, bool on_host) = 0;

  /// About how many are occupied. Thread-safe.
  virtual std::size_t voxels() const = 0;

  /// Blocking. The last call. `spare` is host memory that the device reaches.
  virtual Run drain(View<std::byte> spare) = 0;
};

std::unique_ptr<SumTable> make_cpu_table(const GridRules& rules, std::size_t room, cpu::Team team);
std::unique_ptr<SumTable> make_cuda_table(Device device, const GridRules& rules, std::size_t room,
                                          cpu::Team team);

}  // namespace cistern::detail
