#include <fmt/core.h>

#include <cmath>
#include <string>

#include "points/io/write/font.hpp"
#include "points/io/write/formats.hpp"
#include "points/io/write/height_map.hpp"
#include "points/io/write/height_ramp.hpp"
#include "points/io/write/png.hpp"

// The map, and beneath it the scale bar on the left and the legend on the right.

namespace cistern::io {
namespace {

constexpr Colour kBackground = {16, 18, 24};
constexpr Colour kInk = {235, 235, 235};

// In pixels.
constexpr int kMaxMapSide = 1800;
constexpr int kMaxCellSide = 128;

// In dots of the font, so that they grow with the picture.
constexpr int kMargin = 12;
constexpr int kFooterHeight = 14;
constexpr int kBarHeight = 4;
constexpr int kMaxBarWidth = 130;
constexpr int kLeastLegendWidth = 110;

std::string metres(double length) { return fmt::format("{:.12g} m", length); }

Colour shaded(Colour colour) {
  for (std::uint8_t& channel : colour) channel = static_cast<std::uint8_t>(channel * 5 / 8);
  return colour;
}

/// Enlarged cells get a shadow along each edge where the next cell is over a voxel higher.
void draw_map(const HeightMap& map, const HeightRamp& ramp, const Box& box, Canvas& canvas) {
  const int side = box.width / map.columns();
  const int shadow = (side + 4) / 8;
  for (int row = 0; row < map.rows(); ++row) {
    for (int column = 0; column < map.columns(); ++column) {
      const std::optional<double> height = map.height(column, row);
      if (!height) continue;
      const int left = box.left + column * side;
      const int top = box.top + row * side;
      const Colour colour = ramp.colour(*height);
      canvas.fill({left, top, side, side}, colour);
      const double step = *height + map.cell_length();
      if (map.height(column - 1, row) > step)
        canvas.fill({left, top, shadow, side}, shaded(colour));
      if (map.height(column, row - 1) > step)
        canvas.fill({left, top, side, shadow}, shaded(colour));
    }
  }
}

void draw_scale_bar(double pixel_length, const Font& font, const Box& box, Canvas& canvas) {
  const double length = round_length_within(box.width * pixel_length);
  const int width = static_cast<int>(std::lround(length / pixel_length));
  const int height = kBarHeight * font.dot;
  font.draw(length > 999 ? fmt::format("{:.12g} km", length / 1000) : metres(length), box.left,
            box.top, canvas);
  canvas.fill({box.left, box.top + box.height - height, width, height}, kInk);
}

void draw_legend(const HeightRamp& ramp, const Font& font, const Box& box, Canvas& canvas) {
  const std::string high = metres(ramp.high());
  font.draw(metres(ramp.low()), box.left, box.top, canvas);
  font.draw("z", box.left + (box.width - font.width("z")) / 2, box.top, canvas);
  font.draw(high, box.left + box.width - font.width(high), box.top, canvas);
  const int height = kBarHeight * font.dot;
  for (int x = 0; x < box.width; ++x) {
    const Colour colour = ramp.colour(std::lerp(ramp.low(), ramp.high(), x / (box.width - 1.0)));
    canvas.fill({box.left + x, box.top + box.height - height, 1, height}, colour);
  }
}

int legend_width(const HeightRamp& ramp, const Font& font) {
  const int label = std::max(font.width(metres(ramp.low())), font.width(metres(ramp.high())));
  return std::max(kLeastLegendWidth * font.dot, 2 * label + font.width("  z  "));
}

Canvas picture_of(const HeightMap& map, const HeightRamp& ramp) {
  // Whole pixels for each cell, and enough of them to fill half of the largest map.
  const int cells = std::max(map.columns(), map.rows());
  const int cell_side = std::min((kMaxMapSide / 2 + cells - 1) / cells, kMaxCellSide);
  const int map_width = map.columns() * cell_side;
  const int map_height = map.rows() * cell_side;

  const Font font{cells * cell_side > 1200 ? 3 : 2, kInk};
  const int margin = kMargin * font.dot;
  const int bar = kMaxBarWidth * font.dot;
  const int legend = legend_width(ramp, font);
  const int width = std::max(map_width, bar + margin + legend) + 2 * margin;
  const int footer_top = map_height + 2 * margin;
  const int footer_height = kFooterHeight * font.dot;

  Canvas canvas(width, footer_top + footer_height + margin, kBackground);
  draw_map(map, ramp, {(width - map_width) / 2, margin, map_width, map_height}, canvas);
  draw_scale_bar(map.cell_length() / cell_side, font, {margin, footer_top, bar, footer_height},
                 canvas);
  draw_legend(ramp, font, {width - margin - legend, footer_top, legend, footer_height}, canvas);
  return canvas;
}

Canvas picture_of_nothing() {
  constexpr std::string_view kNotice = "no voxels";
  const Font font{3, kInk};
  const int margin = 3 * kMargin * font.dot;
  Canvas canvas(font.width(kNotice) + 2 * margin, font.height() + 2 * margin, kBackground);
  font.draw(kNotice, margin, margin, canvas);
  return canvas;
}

}  // namespace

void produce_picture(const VoxelFeed& feed, const Sink& sink) {
  if (feed.extent.voxels == 0) {
    for_each_voxel(feed, [](const Voxel&) {});  // Its source may wait to be asked for the end.
    return produce_png(picture_of_nothing(), sink);
  }
  const HeightMap map(feed, kMaxMapSide);
  produce_png(picture_of(map, HeightRamp(map.heights(), feed.leaf)), sink);
}

}  // namespace cistern::io
