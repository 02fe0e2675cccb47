#include "cistern/points/io/write_csv.hpp"

#include <charconv>
#include <ostream>
#include <vector>

#include "cistern/core/error.hpp"
#include "points/io/write/write_file.hpp"

namespace cistern {
namespace {

constexpr std::string_view kHeader =
    "ix,iy,iz,count,mx,my,mz,cxx,cxy,cxz,cyy,cyz,czz,ixx,ixy,ixz,iyy,iyz,izz\n";
constexpr std::size_t kColumns = 19;
constexpr std::size_t kMaxNumberBytes = 24;  // As in -2.2250738585072014e-308.
constexpr std::size_t kMaxRowBytes = kColumns * (kMaxNumberBytes + 1);
constexpr std::size_t kBatchBytes = std::size_t{256} << 10;

/// Writes each number with the fewest digits that read back exactly, and a comma after it.
template <class Numbers>
char* put_numbers(char* out, const Numbers& numbers) {
  for (const auto number : numbers) {
    out = std::to_chars(out, out + kMaxNumberBytes, number).ptr;
    *out++ = ',';
  }
  return out;
}

char* put_row(char* out, const Voxel& voxel) {
  out = put_numbers(out, voxel.index);
  out = put_numbers(out, std::array{voxel.count});
  out = put_numbers(out, voxel.mean);
  out = put_numbers(out, voxel.covariance);
  out = put_numbers(out, voxel.inverse_covariance);
  out[-1] = '\n';
  return out;
}

void produce_csv(std::span<const Voxel> voxels, const io::Sink& sink) {
  sink(kHeader);
  std::vector<char> batch(kBatchBytes + kMaxRowBytes);
  char* end = batch.data();
  for (const Voxel& voxel : voxels) {
    end = put_row(end, voxel);
    if (end >= batch.data() + kBatchBytes || &voxel == &voxels.back()) {
      sink({batch.data(), end});
      end = batch.data();
    }
  }
}

}  // namespace

void write_csv(std::span<const Voxel> voxels, std::ostream& out) {
  produce_csv(voxels, [&](std::string_view bytes) {
    if (!out.write(bytes.data(), std::ssize(bytes)).flush()) {
      throw IoError("write_csv: the stream takes no more output; it may be closed or full");
    }
  });
}

void write_csv(std::span<const Voxel> voxels, const std::filesystem::path& path) {
  io::write_file(path, [&](const io::Sink& sink) { produce_csv(voxels, sink); });
}

}  // namespace cistern
