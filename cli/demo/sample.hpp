#pragma once

#include <chrono>
#include <cstdint>

namespace cistern::cli::demo {

struct ByteCounts {
  std::uint64_t passed = 0;       ///< In frames, over both channels.
  std::uint64_t copied = 0;       ///< By the channels.
  std::uint64_t scan_filled = 0;  ///< By the simulator, into a slot that it cannot write in place.
  std::uint64_t grid_filled = 0;  ///< By the builder, from its grid into a slot.
};

/// The story of one scan. It travels as the metadata of both frames, and each process adds to it.
struct Sample {
  static constexpr const char* kName = "cistern.demo/1";

  std::uint64_t points = 0;
  std::uint64_t voxels = 0;
  double nearest_m = 0;  ///< To an obstacle.
  std::int64_t scan_published_ns = 0;
  std::int64_t scan_received_ns = 0;
  std::int64_t grid_published_ns = 0;
  std::int64_t grid_received_ns = 0;
  ByteCounts bytes;
};

/// By the clock of `Frame::publish_ns`.
inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace cistern::cli::demo
