#pragma once

#include <cstdint>
#include <string>

#include "support/clouds.hpp"

namespace cistern::test {

struct LasOptions {
  int minor_version = 2;
  int format = 0;
  int extra_bytes = 0;
  bool other_records = false;  ///< One before the points, and in LAS 1.4 one after them.
  int withheld_every = 0;
};

/// A scene in UTM coordinates that `encode_las` stores exactly.
Points<double> survey(std::size_t count, unsigned seed = 1);

std::string encode_las(const Points<double>& points, const LasOptions& options = {});

/// Whether LASzip is where Cistern looks for it. If not, a test skips with `kNoLaszip`.
bool has_laszip();
inline constexpr const char* kNoLaszip = "LASzip is not installed; set CISTERN_LASZIP to its path";

/// Has LASzip turn a LAS file into LAZ.
std::string compress_las(const std::string& las, std::uint32_t chunk_points = 50'000);

}  // namespace cistern::test
