#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>

#include "points/map/sum_table.hpp"

namespace cistern::detail {

/// Hands chunks of points to several workers.
class PointFeed {
 public:
  virtual ~PointFeed() = default;

  /// Thread-safe for different workers. A chunk is as many points as `room` would hold, which is
  /// host memory that the device reads. No points means that this worker has had its last.
  virtual PointSource next(std::size_t worker, View<std::byte> room) = 0;

  /// About how many there are, which sizes the first table.
  virtual std::uint64_t expected_points() const = 0;

  virtual bool on_host() const { return true; }
};

/// Points in memory.
class ViewFeed final : public PointFeed {
 public:
  ViewFeed(const PointSource& points, const Location& location, Device device)
      : points_(points), on_host_(location.on_host()) {
    if (!device.is_cpu()) way_ = location.reachable_from(device) ? Way::InPlaceAtOnce : Way::Staged;
  }

  PointSource next(std::size_t worker, View<std::byte> room) override {
    if (way_ == Way::InPlaceAtOnce && worker != 0) return {};
    const std::size_t size = way_ == Way::InPlaceAtOnce
                                 ? kPointsInFlight / kGpuLanes
                                 : room.size() / (3 * size_bytes(points_.dtype));
    const std::size_t first = taken_.fetch_add(size);
    if (first >= points_.count) return {};
    const PointSource chunk = points_.slice(first, std::min(size, points_.count - first));
    if (way_ != Way::Staged) return chunk;
    return chunk.dtype == DType::Float32 ? pack<float>(chunk, room.data())
                                         : pack<double>(chunk, room.data());
  }

  std::uint64_t expected_points() const override { return points_.count; }
  bool on_host() const override { return on_host_; }

 private:
  enum class Way : std::uint8_t {
    InPlace,
    InPlaceAtOnce,  ///< A GPU wants few, large chunks, which one worker queues.
    Staged,         ///< The device cannot reach the points.
  };

  template <class Real>
  static PointSource pack(const PointSource& chunk, std::byte* to) {
    for (std::size_t i = 0; i < chunk.count; ++i) {
      const std::array<Real, 3> point = chunk.any_point<Real>(i);
      std::memcpy(to + i * sizeof point, &point, sizeof point);
    }
    return {to,          chunk.count, 3 * sizeof(Real), {0, sizeof(Real), 2 * sizeof(Real)},
            chunk.dtype, true};
  }

  PointSource points_;
  bool on_host_;
  Way way_ = Way::InPlace;
  std::atomic<std::size_t> taken_ = 0;
};

}  // namespace cistern::detail
