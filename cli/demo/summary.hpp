#pragma once

#include <span>
#include <string>

#include "cistern/core/device.hpp"
#include "demo/sample.hpp"

namespace cistern::cli::demo {

/// Medians over some frames, and the sums of their bytes.
struct Summary {
  std::size_t frames = 0;
  double rate_hz = 0;  ///< Zero for fewer than two frames.
  double points = 0;
  double voxels = 0;
  double nearest_m = 0;
  double scan_latency_ms = 0;
  double build_ms = 0;
  double grid_latency_ms = 0;
  double latency_ms = 0;  ///< From the scan's publishing to the grid's receipt.
  ByteCounts bytes;
};

/// Of the samples from `first` on. The one before that, if any, starts the time for the rate.
Summary summarize(std::span<const Sample> samples, std::size_t first = 0);

std::string table_heading();
std::string table_row(double time_s, const Summary& summary);
std::string as_text(Device device, const Summary& summary);

}  // namespace cistern::cli::demo
