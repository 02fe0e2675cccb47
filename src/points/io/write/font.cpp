#include "points/io/write/font.hpp"

#include <algorithm>

namespace cistern::io {
namespace {

constexpr int kGlyphRows = 7;
constexpr int kGlyphColumns = 5;
constexpr int kGlyphPitch = kGlyphColumns + 1;

struct GlyphStrip {
  std::string_view characters;
  std::array<std::string_view, kGlyphRows> rows;
};

// clang-format off
constexpr std::array<GlyphStrip, 2> kGlyphStrips = {{
    {"0123456789.-+",
     {" ###    #    ###   ###     #  #####  ###  #####  ###   ###                   ",
      "#   #  ##   #   # #   #   ##  #     #         # #   # #   #               #  ",
      "#   #   #       #     #  # #  ####  #        #  #   # #   #               #  ",
      "#   #   #      #    ##  #  #      # ####     #   ###   ####        #### #####",
      "#   #   #     #       # #####     # #   #   #   #   #     #               #  ",
      "#   #   #    #    #   #    #  #   # #   #   #   #   #     #  ##           #  ",
      " ###   ###  #####  ###     #   ###   ###    #    ###   ###   ##              "}},
    {"eklmnosvxzaw",
     {"      #      ##                                                        ",
      "      #       #                                                        ",
      " ###  #  #    #   ####  ####   ###   #### #   # #   # #####  ###  #   #",
      "#   # # #     #   # # # #   # #   # #     #   #  # #     #      # #   #",
      "##### ###     #   # # # #   # #   #  ###   # #    #     #    #### # # #",
      "#     #  #    #   # # # #   # #   #     #  # #   # #   #    #   # # # #",
      " #### #   #    ## # # # #   #  ###  ####    #   #   # #####  ####  # # "}},
}};
// clang-format on

bool has_dot(char character, int column, int row) {
  return std::ranges::any_of(kGlyphStrips, [&](const GlyphStrip& strip) {
    const std::size_t place = strip.characters.find(character);
    return place != std::string_view::npos && strip.rows[row][place * kGlyphPitch + column] == '#';
  });
}

}  // namespace

int Font::height() const { return kGlyphRows * dot; }

int Font::width(std::string_view text) const {
  return (static_cast<int>(text.size()) * kGlyphPitch - 1) * dot;
}

void Font::draw(std::string_view text, int left, int top, Canvas& canvas) const {
  for (const char character : text) {
    for (int row = 0; row < kGlyphRows; ++row) {
      for (int column = 0; column < kGlyphColumns; ++column) {
        if (!has_dot(character, column, row)) continue;
        canvas.fill({left + column * dot, top + row * dot, dot, dot}, colour);
      }
    }
    left += kGlyphPitch * dot;
  }
}

}  // namespace cistern::io
