#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace cistern::bench {

using Points = std::vector<std::array<float, 3>>;

/// `scans/<name>` in the folder that `CISTERN_DATA` names, or in `../shared/data`.
std::filesystem::path scan_path(const std::string& name);

Points read_scan(const std::string& name);

/// `scan` 48 times, 500 m apart along x: ten million points, for vls128.pcd.
Points tile(const Points& scan);

/// The same points in a random order, which is the same on every run.
Points shuffle(Points points);

}  // namespace cistern::bench
