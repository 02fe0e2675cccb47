#include "support/workloads.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "cistern/points/io/read_points.hpp"

namespace cistern::bench {

std::filesystem::path scan_path(const std::string& name) {
  const char* chosen = std::getenv("CISTERN_DATA");
  const std::filesystem::path folder = chosen != nullptr ? chosen : "../shared/data";
  std::filesystem::path path = folder / "scans" / name;
  if (!std::filesystem::exists(path)) {
    throw IoError(path.string(), " is missing; set CISTERN_DATA to the folder that holds scans/");
  }
  return path;
}

Points read_scan(const std::string& name) {
  const PointCloud cloud = read_points(scan_path(name));
  if (cloud.dtype() != DType::Float32) throw FormatError(name, " must hold float32 coordinates");
  const auto points = cloud.view().bytes().reinterpret<const Points::value_type>().span();
  return {points.begin(), points.end()};
}

Points tile(const Points& scan) {
  constexpr int kCopies = 48;
  Points points;
  points.reserve(scan.size() * kCopies);
  for (int copy = 0; copy < kCopies; ++copy) {
    const float shift = 500.0F * static_cast<float>(copy);
    for (const auto& [x, y, z] : scan) points.push_back({x + shift, y, z});
  }
  return points;
}

Points shuffle(Points points) {
  std::shuffle(points.begin(), points.end(), std::mt19937_64(1));
  return points;
}

}  // namespace cistern::bench
