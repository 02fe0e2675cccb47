#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "points/io/write/canvas.hpp"

namespace cistern::test {

/// A decoded PNG file.
class Picture {
 public:
  /// Fails the test unless the file is sound 8-bit RGB.
  explicit Picture(std::string_view file);

  int width() const { return width_; }
  int height() const { return height_; }
  const std::string& rgb() const { return rgb_; }
  io::Colour at(int x, int y) const;

  /// The bounds of the pixels of `colour` above row `bottom`.
  std::optional<io::Box> bounds(io::Colour colour, int bottom) const;

  /// Whether `text` stands in `colour`, between spaces, within the rows from `top` to `bottom`.
  bool shows(std::string_view text, io::Colour colour, int top, int bottom) const;

 private:
  int width_ = 0;
  int height_ = 0;
  std::string rgb_;
};

}  // namespace cistern::test
