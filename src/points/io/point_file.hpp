#pragma once

#include <exception>
#include <filesystem>

#include "points/io/byte_reader.hpp"
#include "points/io/decoder.hpp"

namespace cistern::io {

/// An open part of a file of any format. Its errors name the file.
class PointFile {
 public:
  PointFile(const std::filesystem::path& path, FilePart part);
  PointFile(const PointFile&) = delete;
  PointFile& operator=(const PointFile&) = delete;

  DType dtype() const { return body_.dtype; }

  /// The number of points, if it is known and safe to allocate for.
  std::optional<std::uint64_t> size() const;

  /// Fills `to`, unless the points end first, and returns their number. Once it has failed it
  /// always does, so that a fault cannot pass for the end.
  std::size_t read(Coordinates to);

  double progress() const;

 private:
  std::filesystem::path path_;
  Input input_;
  ByteReader bytes_;
  bool is_pipe_;
  Body body_;
  std::uint64_t points_read_ = 0;
  std::exception_ptr failure_;
};

/// Throws the exception that is being handled again, as one of ours with the file's name.
[[noreturn]] void rethrow_naming(const std::filesystem::path& path);

}  // namespace cistern::io
