#include "cistern/points/io/write_csv.hpp"

#include <ostream>

#include "cistern/core/error.hpp"
#include "points/io/write/formats.hpp"
#include "points/io/write/rows.hpp"

namespace cistern {
namespace {

constexpr double kAnyLeaf = 1.0;  // No column depends on it.

char* put_csv_row(char* out, const Voxel& voxel) {
  out = io::put_text(out, voxel.index, ',');
  out = io::put_text(out, std::array{voxel.count}, ',');
  out = io::put_text(out, voxel.mean, ',');
  out = io::put_text(out, voxel.covariance, ',');
  out = io::put_text(out, voxel.inverse_covariance, ',');
  out[-1] = '\n';
  return out;
}

}  // namespace

void io::produce_csv(const VoxelFeed& feed, const Sink& sink) {
  sink("ix,iy,iz,count,mx,my,mz,cxx,cxy,cxz,cyy,cyz,czz,ixx,ixy,ixz,iyy,iyz,izz\n");
  produce_rows(feed, put_csv_row, sink);
}

void write_csv(std::span<const Voxel> voxels, std::ostream& out) {
  io::produce_csv(io::feed_of(voxels, kAnyLeaf), [&](std::string_view bytes) {
    if (!out.write(bytes.data(), std::ssize(bytes)).flush()) {
      throw IoError("write_csv: the stream takes no more output; it may be closed or full");
    }
  });
}

void write_csv(std::span<const Voxel> voxels, const std::filesystem::path& path) {
  const io::VoxelFeed feed = io::feed_of(voxels, kAnyLeaf);
  io::write_file(path, [&](const io::Sink& sink) { io::produce_csv(feed, sink); });
}

}  // namespace cistern
