#include "cistern/points/io/read_points.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "cistern/points/io/list_point_files.hpp"
#include "points/io/point_file.hpp"

namespace cistern {
namespace io {
namespace {

Buffer<std::byte> allocate_points(std::uint64_t size, DType dtype, Location location,
                                  const std::filesystem::path& path) try {
  return {location, detail::checked_bytes(size, 3 * size_bytes(dtype))};
} catch (...) {
  rethrow_naming(path);
}

/// Reads straight into the result.
PointCloud read_known_size(PointFile& file, Location location, const std::filesystem::path& path) {
  Buffer<std::byte> points = allocate_points(*file.size(), file.dtype(), location, path);
  file.read({points.span(), file.dtype()});
  std::array<double, 3> none{};  // Asking for one more has the end of the file checked.
  file.read({std::as_writable_bytes(std::span(none)), file.dtype()});
  return {std::move(points), file.dtype()};
}

/// Gathers points whose number shows only at their end.
class Pieces {
 public:
  void read(PointFile& file, const std::filesystem::path& path) {
    constexpr std::uint64_t kPiecePoints = std::uint64_t{1} << 17;
    const std::uint64_t room = file.size().value_or(kPiecePoints) + 1;
    if (file.dtype() == DType::Float64) dtype_ = DType::Float64;
    for (std::size_t count = room; count == room; size_ += count) {
      Buffer<std::byte> piece = allocate_points(room, file.dtype(), Location::host(), path);
      count = file.read({piece.span(), file.dtype()});
      pieces_.emplace_back(piece.slice(0, count * 3 * size_bytes(file.dtype())), file.dtype());
    }
  }

  /// Frees each piece once it is copied, so that the cloud is not in memory twice.
  PointCloud join(Location location, const std::filesystem::path& path) {
    Buffer<std::byte> points = allocate_points(size_, dtype_, location, path);
    for (std::byte* to = points.span().data(); !pieces_.empty(); pieces_.pop_front()) {
      const PointCloud& piece = pieces_.front();
      const View<const std::byte> from = piece.view().bytes();
      if (piece.dtype() == dtype_) {
        std::ranges::copy(from.span(), to);
      } else {
        std::ranges::copy(from.reinterpret<const float>().span(), reinterpret_cast<double*>(to));
      }
      to += piece.size() * 3 * size_bytes(dtype_);
    }
    return {std::move(points), dtype_};
  }

 private:
  std::deque<PointCloud> pieces_;
  std::uint64_t size_ = 0;
  DType dtype_ = DType::Float32;
};

}  // namespace
}  // namespace io

PointCloud read_points(const std::filesystem::path& path, Location location) {
  if (!location.on_host()) {
    throw InvalidArgument("read_points: cannot read into ", location,
                          "; read into pinned host memory and copy from there");
  }
  std::error_code ignored;  // Opening the file tells of it.
  const std::vector<std::filesystem::path> tiles =
      is_directory(path, ignored) ? list_point_files(path) : std::vector{path};
  io::Pieces pieces;
  for (const std::filesystem::path& tile : tiles) {
    io::PointFile file(tile, {});
    if (tiles.size() == 1 && file.size()) return io::read_known_size(file, location, tile);
    pieces.read(file, tile);
  }
  return pieces.join(location, path);
}

}  // namespace cistern
