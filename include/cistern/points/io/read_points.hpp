#pragma once

#include <cstddef>
#include <filesystem>
#include <utility>

#include "cistern/memory/any_view.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern {

/// Owns packed x, y, z coordinates of one type, `Float32` or `Float64`.
class PointCloud {
 public:
  PointCloud(Buffer<std::byte> coordinates, DType dtype)
      : coordinates_(std::move(coordinates)), dtype_(dtype) {}

  std::size_t size() const { return coordinates_.size() / (3 * size_bytes(dtype_)); }
  DType dtype() const { return dtype_; }

  /// The points as an N x 3 array, valid while the cloud lives.
  AnyView view() const& { return {coordinates_.view(), dtype_, {size(), 3}}; }
  AnyView view() const&& = delete;

 private:
  Buffer<std::byte> coordinates_;
  DType dtype_;
};

/// Blocking. Reads the coordinates of a point file into host memory, plain or pinned. Given a
/// folder, it joins the tiles that `list_point_files` finds, in float64 if any is. Points that are
/// not finite stay in the cloud. Throws as `PointReader` does.
PointCloud read_points(const std::filesystem::path& path, Location location = Location::host());

}  // namespace cistern
