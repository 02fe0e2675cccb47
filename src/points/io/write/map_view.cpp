#include "points/io/write/map_view.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace cistern::io {
namespace {

constexpr Colour kGraticule = {38, 42, 52};

struct Tick {
  int pixels;  ///< From the map's edge.
  std::string label;
};

int pixels_in(double length, const MapView& view) {
  return static_cast<int>(std::lround(length / view.pixel_length()));
}

/// The multiples of `spacing` within `pixels` of `edge`, towards `sign`.
std::vector<Tick> ticks(const MapView& view, double edge, int sign, int pixels, double spacing) {
  std::vector<Tick> found;
  for (double step = std::ceil(sign * edge / spacing);; ++step) {
    const double coordinate = sign * step * spacing + 0.0;  // Not -0.
    const int offset = pixels_in(sign * (coordinate - edge), view);
    if (offset > pixels) return found;
    found.push_back({offset, fmt::format("{:.12g}", coordinate)});
  }
}

Colour shaded(Colour colour) {
  for (std::uint8_t& channel : colour) channel = static_cast<std::uint8_t>(channel * 5 / 8);
  return colour;
}

}  // namespace

int MapView::label_width(double spacing, const Font& font) const {
  int widest = 0;
  for (const Tick& tick : ticks(*this, map.north(), -1, height(), spacing)) {
    widest = std::max(widest, font.width(tick.label));
  }
  return widest;
}

void MapView::draw_graticule(double spacing, const Font& font, Canvas& canvas) const {
  const int gap = font.height() / 2;
  int taken = 0;
  for (const auto& [x, label] : ticks(*this, map.west(), 1, width(), spacing)) {
    canvas.fill({left + x, top, 1, height()}, kGraticule);
    // A label that would touch the last one, or be cut, is left out.
    const int start = left + x - font.width(label) / 2;
    const int end = start + font.width(label);
    if (start < taken || end + gap > canvas.width()) continue;
    font.draw(label, start, top - gap - font.height(), canvas);
    taken = end + 2 * gap;
  }
  for (const auto& [y, label] : ticks(*this, map.north(), -1, height(), spacing)) {
    canvas.fill({left, top + y, width(), 1}, kGraticule);
    font.draw(label, left - gap - font.width(label), top + y - font.height() / 2, canvas);
  }
}

void MapView::draw_cells(const HeightRamp& ramp, Canvas& canvas) const {
  const int shadow = (cell_side + 4) / 8;
  for (int row = 0; row < map.rows(); ++row) {
    for (int column = 0; column < map.columns(); ++column) {
      const std::optional<double> z = map.height(column, row);
      if (!z) continue;
      const int x = left + column * cell_side;
      const int y = top + row * cell_side;
      const Colour colour = ramp.colour(*z);
      canvas.fill({x, y, cell_side, cell_side}, colour);
      // Steps cast a shadow, as if lit from the north-west.
      const double step = *z + map.cell_length();
      const Colour dark = shaded(colour);
      if (map.height(column - 1, row) > step) canvas.fill({x, y, shadow, cell_side}, dark);
      if (map.height(column, row - 1) > step) canvas.fill({x, y, cell_side, shadow}, dark);
    }
  }
}

void MapView::draw_walls(Colour colour, Canvas& canvas) const {
  const int pen = std::clamp(cell_side / 5, 1, 4);
  const int steps = 2 * cell_side;  // No wall is longer than the diagonal of a cell.
  for (const auto& [from, to] : map.walls()) {
    for (int step = 0; step <= steps; ++step) {
      const double along = static_cast<double>(step) / steps;
      const int x = pixels_in(std::lerp(from[0], to[0], along) - map.west(), *this);
      const int y = pixels_in(map.north() - std::lerp(from[1], to[1], along), *this);
      canvas.fill({left + x - pen / 2, top + y - pen / 2, pen, pen}, colour);
    }
  }
}

}  // namespace cistern::io
