#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace cistern::io {

using Colour = std::array<std::uint8_t, 3>;  ///< sRGB.

/// In pixels, from the top left corner.
struct Box {
  int left, top, width, height;
};

class Canvas {
 public:
  Canvas(int width, int height, Colour background);

  int width() const { return width_; }
  int height() const { return height_; }
  std::span<const Colour> row(int y) const;

  /// Paints the part of `box` that is on the canvas.
  void fill(const Box& box, Colour colour);

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace cistern::io
