#pragma once

#include <functional>
#include <string>

#include "cistern/core/device.hpp"
#include "demo/sample.hpp"

// simulator -> scans -> builder -> grids -> consumer. Each runs until it is interrupted, whatever
// becomes of the others.
namespace cistern::cli::demo {

inline constexpr double kSensorHeight = 1.8;

inline std::string scans_channel(const std::string& prefix) { return prefix + "/scans"; }
inline std::string grids_channel(const std::string& prefix) { return prefix + "/grids"; }

/// Drives a LiDAR down a street, and publishes its scans in the memory of `device`.
void simulate(const std::string& prefix, Device device, double rate_hz);

/// Builds a grid from each scan where it lies, and publishes its voxels in host memory.
void build_grids(const std::string& prefix, Device device);

/// Finds the nearest obstacle in each grid, where that lies.
void consume(const std::string& prefix, const std::function<void(const Sample&)>& report);

}  // namespace cistern::cli::demo
