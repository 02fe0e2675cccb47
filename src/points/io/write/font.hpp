#pragma once

#include <string_view>

#include "points/io/write/canvas.hpp"

namespace cistern::io {

/// A bitmap font with the few characters that the labels of a picture need.
struct Font {
  int dot;  ///< The pixels along each side of a glyph's dots.
  Colour colour;

  int height() const;
  int width(std::string_view text) const;

  /// Leaves a space for any character that it lacks.
  void draw(std::string_view text, int left, int top, Canvas& canvas) const;
};

}  // namespace cistern::io
