#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "cistern/memory/any_view.hpp"

namespace cistern {

namespace io {
class PointFile;
}

/// One of `count` shares of a file. Together they give each point once, in the order of their
/// indices, and make every check that a whole read makes. Where a format cannot be split, part 0
/// has all the points. A pipe has only one part.
struct FilePart {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// Reads the coordinates of a point file chunk by chunk, in a few MiB whatever the file's size.
/// Different readers may run on different threads.
///
/// A fault may show only after some points were given, so trust them once `read` has given none.
/// Errors name the file: `IoError`, `FormatError`, or `Unavailable` for LAZ without LASzip.
class PointReader {
 public:
  /// Blocking. Opens the file and reads its header.
  explicit PointReader(const std::filesystem::path& path, FilePart part = {});
  PointReader(PointReader&& other) noexcept;
  PointReader& operator=(PointReader&& other) noexcept;
  ~PointReader();

  /// `Float32` if the file stores x, y and z so, and otherwise `Float64`.
  DType dtype() const;

  /// Blocking. Fills the front of `to` with the next points as packed x, y, z and returns them as
  /// N x 3. N is 0 only at the end, by when every check of the file's end has been made. `to` is
  /// host memory, plain or pinned, that is aligned for `dtype()` and holds at least one point.
  AnyView read(View<std::byte> to);

  /// How much of this part has been read, from 0 to 1. For a pipe, 0 until its end.
  double progress() const;

 private:
  std::unique_ptr<io::PointFile> file_;
};

}  // namespace cistern
