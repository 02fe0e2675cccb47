#include "points/io/raw_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "points/io/scalars.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// The longer extension comes first, since it ends with the shorter.
constexpr std::array<RawFormat, 2> kFormats = {{{"nuScenes", ".pcd.bin", 5}, {"KITTI", ".bin", 4}}};

constexpr std::size_t kMostValues = 16;
constexpr float kFarthest = 1e12F;

std::vector<float> first_records(ByteReader& bytes, const RawFormat& format) {
  constexpr std::size_t kRecords = 4096;
  const std::size_t record_bytes = format.values * sizeof(float);
  const std::string_view start = bytes.peek(kRecords * record_bytes);
  std::vector<float> values(std::min(kRecords, start.size() / record_bytes) * format.values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = load<float>(&start[i * sizeof(float)], std::endian::little);
  }
  return values;
}

/// Other data, read as float32, is mostly far larger or smaller than any distance. A few such
/// values prove nothing, since a scan may mark its missing returns with them.
bool holds_coordinates(const std::vector<float>& values, const RawFormat& format) {
  std::size_t absurd = 0;
  for (std::size_t record = 0; record < values.size(); record += format.values) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float size = std::abs(values[record + axis]);
      if ((size < 1e-18F || size > kFarthest) && std::isfinite(size) && size != 0) ++absurd;
    }
  }
  const std::size_t coordinates = values.size() / format.values * 3;
  return absurd <= coordinates / 6;
}

/// How much values differ from those `lag` places on. The lanes let the compiler use vectors.
double roughness(const std::vector<float>& values, std::size_t lag) {
  std::array<float, kMostValues> lanes{};
  for (std::size_t at = 0; at + 2 * kMostValues <= values.size(); at += kMostValues) {
#pragma omp simd
    for (std::size_t i = 0; i < kMostValues; ++i) {
      const float step = std::abs(values[at + i] - values[at + i + lag]);
      lanes[i] += step < kFarthest ? step : 0;
    }
  }
  return std::accumulate(lanes.begin(), lanes.end(), 0.0);
}

/// Whether every second record has an x but no y or z: the tail of a `pcl::PointXYZI`.
bool has_padded_halves(const std::vector<float>& values) {
  bool any_x = false;
  for (std::size_t i = 4; i + 2 < values.size(); i += 8) {
    if (values[i + 1] != 0 || values[i + 2] != 0) return false;
    any_x = any_x || values[i] != 0;
  }
  return any_x;
}

/// The number of values in a record, judged from the data. At the true number each value meets
/// one of its own field; at any other, x meets y or intensity, from which it differs far more.
std::size_t apparent_values(const std::vector<float>& values, const RawFormat& format) {
  constexpr std::size_t kLeastRecords = 64;
  constexpr double kClearlySmoother = 0.7;
  std::size_t apparent = format.values;
  if (values.size() < kLeastRecords * format.values) return apparent;
  if (format.values == 4 && has_padded_halves(values)) return 8;
  double to_beat = kClearlySmoother * roughness(values, format.values);
  for (std::size_t lag = 3; lag <= kMostValues; ++lag) {
    // A multiple proves nothing: sensors interleave beams, so the next point but one may be nearer.
    if (lag % format.values == 0 || lag % apparent == 0) continue;
    if (const double found = roughness(values, lag); found < to_beat) {
      to_beat = kClearlySmoother * found;
      apparent = lag;
    }
  }
  return apparent;
}

std::string remedy_for(std::size_t values) {
  const auto format = std::ranges::find(kFormats, values, &RawFormat::values);
  if (format == kFormats.end()) return "convert it to PCD or PLY";
  return fmt::format("if it is a {} file, rename it to NAME{}", format->name, format->extension);
}

}  // namespace

std::optional<RawFormat> raw_format_of(const std::filesystem::path& path) {
  const std::string name = lowercase(path.filename().string());
  for (const RawFormat& format : kFormats) {
    if (name.ends_with(format.extension)) return format;
  }
  return std::nullopt;
}

void require_raw_format(ByteReader& bytes, const RawFormat& format) {
  const std::vector<float> values = first_records(bytes, format);
  if (!holds_coordinates(values, format)) {
    throw FormatError("its name says ", format.name,
                      ", but its bytes are not little-endian float32 coordinates");
  }
  const std::size_t apparent = apparent_values(values, format);
  if (apparent == format.values) return;
  throw FormatError("its name says ", format.name, ", with ", format.values,
                    " values for each point, but it seems to have ", apparent, "; ",
                    remedy_for(apparent));
}

}  // namespace cistern::io
