#include <fmt/core.h>

#include "cistern/core/error.hpp"
#include "points/io/write/formats.hpp"
#include "points/io/write/normal.hpp"
#include "points/io/write/rows.hpp"

// PCD and PLY share their rows: x, y, z, the normal, curvature and count.

namespace cistern::io {
namespace {

/// Whether float32, the only type that PCL's typed clouds load, holds every mean within 1/128 of a
/// leaf. It rounds by at most 2^-24 of the value.
bool fits_float32(const GridExtent& extent) {
  constexpr std::int32_t kReach = 1 << 17;
  return std::ranges::min(extent.low) >= -kReach && std::ranges::max(extent.high) < kReach;
}

template <class Real>
char* put_binary_mean(char* out, const Voxel& voxel) {
  const Normal normal = normal_of(voxel);
  for (const double mean : voxel.mean) {
    out = put_little_endian(out, std::array{static_cast<Real>(mean)});
  }
  out = put_little_endian(out, normal.direction);
  out = put_little_endian(out, std::array{normal.curvature});
  return put_little_endian(out, std::array{voxel.count});
}

char* put_text_mean(char* out, const Voxel& voxel) {
  const Normal normal = normal_of(voxel);
  out = put_text(out, voxel.mean, ' ');
  out = put_text(out, normal.direction, ' ');
  out = put_text(out, std::array{normal.curvature}, ' ');
  return put_text(out, std::array{voxel.count}, '\n');
}

/// The count is signed, because Open3D skips a `uint` property.
template <class Real>
char* put_ply_mean(char* out, const Voxel& voxel) {
  if (voxel.count > std::numeric_limits<std::int32_t>::max()) {
    throw InvalidArgument("write_grid: a voxel has ", voxel.count,
                          " points, too many for a PLY file's count; write PCD or CSV");
  }
  return put_binary_mean<Real>(out, voxel);
}

}  // namespace

void produce_pcd(const VoxelFeed& feed, const Sink& sink) {
  // Open3D silently reads binary float64 fields as zeros, and the same fields as text exactly.
  // Its tensor reader also garbles normals whose type is not that of the coordinates.
  const bool narrow = fits_float32(feed.extent);
  sink(
      fmt::format("# .PCD v0.7 - voxel means, leaf {0}\n"
                  "VERSION 0.7\n"
                  "FIELDS x y z normal_x normal_y normal_z curvature count\n"
                  "SIZE {1} {1} {1} {1} {1} {1} 4 4\n"
                  "TYPE F F F F F F F U\n"
                  "COUNT 1 1 1 1 1 1 1 1\n"
                  "WIDTH {2}\n"
                  "HEIGHT 1\n"
                  "VIEWPOINT 0 0 0 1 0 0 0\n"
                  "POINTS {2}\n"
                  "DATA {3}\n",
                  feed.leaf, narrow ? 4 : 8, feed.extent.voxels, narrow ? "binary" : "ascii"));
  produce_rows(feed, narrow ? put_binary_mean<float> : put_text_mean, sink);
}

void produce_ply(const VoxelFeed& feed, const Sink& sink) {
  const bool narrow = fits_float32(feed.extent);
  sink(
      fmt::format("ply\n"
                  "format binary_little_endian 1.0\n"
                  "comment voxel means, leaf {0}\n"
                  "element vertex {1}\n"
                  "property {2} x\n"
                  "property {2} y\n"
                  "property {2} z\n"
                  "property float nx\n"
                  "property float ny\n"
                  "property float nz\n"
                  "property float curvature\n"
                  "property int count\n"
                  "end_header\n",
                  feed.leaf, feed.extent.voxels, narrow ? "float" : "double"));
  produce_rows(feed, narrow ? put_ply_mean<float> : put_ply_mean<double>, sink);
}

}  // namespace cistern::io
