#pragma once

#include "points/io/write/font.hpp"
#include "points/io/write/height_map.hpp"
#include "points/io/write/height_ramp.hpp"

namespace cistern::io {

/// A height map with its place in a picture.
struct MapView {
  const HeightMap& map;
  int cell_side;  ///< In pixels.
  int left = 0;
  int top = 0;

  int width() const { return map.columns() * cell_side; }
  int height() const { return map.rows() * cell_side; }
  double pixel_length() const { return map.cell_length() / cell_side; }

  /// The room that `draw_graticule` needs on the left, for its labels.
  int label_width(double spacing, const Font& font) const;

  /// Lines where x or y is a multiple of `spacing`, labelled above and on the left.
  void draw_graticule(double spacing, const Font& font, Canvas& canvas) const;

  void draw_cells(const HeightRamp& ramp, Canvas& canvas) const;
  void draw_walls(Colour colour, Canvas& canvas) const;
};

}  // namespace cistern::io
