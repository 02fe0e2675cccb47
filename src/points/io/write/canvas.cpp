#include "points/io/write/canvas.hpp"

#include <algorithm>

namespace cistern::io {

Canvas::Canvas(int width, int height, Colour background)
    : width_(width), height_(height), pixels_(width * height, background) {}

std::span<const Colour> Canvas::row(int y) const {
  return std::span(pixels_).subspan(y * width_, width_);
}

void Canvas::fill(const Box& box, Colour colour) {
  const int right = std::min(box.left + box.width, width_);
  const int bottom = std::min(box.top + box.height, height_);
  for (int y = std::max(box.top, 0); y < bottom; ++y) {
    for (int x = std::max(box.left, 0); x < right; ++x) pixels_[y * width_ + x] = colour;
  }
}

}  // namespace cistern::io
