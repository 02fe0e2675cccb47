#include <fmt/core.h>

#include <cmath>
#include <string>

#include "points/io/write/formats.hpp"
#include "points/io/write/map_view.hpp"
#include "points/io/write/png.hpp"

// The map, and beneath it the scale bar on the left and the legend on the right.

namespace cistern::io {
namespace {

constexpr Colour kBackground = {16, 18, 24};
constexpr Colour kInk = {235, 235, 235};
constexpr Colour kFaintInk = {130, 136, 150};
constexpr Colour kWallInk = {255, 90, 90};

// In pixels.
constexpr int kMaxMapSide = 1600;
constexpr int kMaxCellSide = 64;
constexpr int kLeastCellSideForWalls = 6;

// In dots of the font, so that they grow with the picture.
constexpr int kMargin = 12;
constexpr int kFooterHeight = 14;
constexpr int kBarHeight = 4;
constexpr int kMaxBarWidth = 130;
constexpr int kWallKeyWidth = 23;
constexpr int kLeastLegendWidth = 110;

std::string metres(double length) { return fmt::format("{:.12g} m", length); }

void draw_scale_bar(double length, const Font& font, const Box& box, Canvas& canvas) {
  const std::string label =
      length > 999 ? fmt::format("{:.12g} km", length / 1000) : metres(length);
  const int height = kBarHeight * font.dot;
  font.draw(label, box.left, box.top, canvas);
  canvas.fill({box.left, box.top + box.height - height, box.width, height}, kInk);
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

void draw_wall_key(const Font& font, const Box& box, Canvas& canvas) {
  font.draw("wall", box.left, box.top, canvas);
  canvas.fill({box.left, box.top + box.height - 3 * font.dot, box.width, 2 * font.dot}, kWallInk);
}

int legend_width(const HeightRamp& ramp, const Font& font) {
  const int label = std::max(font.width(metres(ramp.low())), font.width(metres(ramp.high())));
  return std::max(kLeastLegendWidth * font.dot, 2 * label + font.width("  z  "));
}

Canvas picture_of(const HeightMap& map, const HeightRamp& ramp) {
  const int cells = std::max(map.columns(), map.rows());
  MapView view{map, std::min(kMaxMapSide / cells, kMaxCellSide)};
  const Font font{cells * view.cell_side > 1000 ? 3 : 2, kInk};
  const Font small_font{2, kFaintInk};
  const int margin = kMargin * font.dot;

  const int bar_room = kMaxBarWidth * font.dot;
  const double bar_length = round_length_within(bar_room * view.pixel_length());
  const int bar = static_cast<int>(std::lround(bar_length / view.pixel_length()));
  const int legend = legend_width(ramp, font);
  const int labels = view.label_width(bar_length, small_font);
  const int key = kWallKeyWidth * font.dot;
  const int footer_width = bar_room + margin + key + margin + legend;
  const int width = std::max(labels + view.width(), footer_width) + 2 * margin;
  view.left = (width + labels - view.width()) / 2;
  view.top = margin + small_font.height();
  const int footer_top = view.top + view.height() + margin;
  const int footer_height = kFooterHeight * font.dot;

  Canvas canvas(width, footer_top + footer_height + margin, kBackground);
  view.draw_graticule(bar_length, small_font, canvas);
  view.draw_cells(ramp, canvas);
  view.draw_walls(kWallInk, canvas);
  draw_scale_bar(bar_length, font, {margin, footer_top, bar, footer_height}, canvas);
  const int legend_left = width - margin - legend;
  draw_legend(ramp, font, {legend_left, footer_top, legend, footer_height}, canvas);
  if (!map.walls().empty()) {
    draw_wall_key(font, {legend_left - margin - key, footer_top, key, footer_height}, canvas);
  }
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
  const HeightMap map(feed, kMaxMapSide, kMaxMapSide / kLeastCellSideForWalls);
  produce_png(picture_of(map, HeightRamp(map.heights(), feed.leaf)), sink);
}

}  // namespace cistern::io
