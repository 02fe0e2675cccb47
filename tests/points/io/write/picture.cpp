#include "points/io/write/picture.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "points/io/write/font.hpp"

namespace cistern::test {
namespace {

std::uint32_t png_number(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::map<std::string_view, std::string> png_chunks(std::string_view file) {
  EXPECT_EQ(file.substr(0, 8), "\x89PNG\r\n\x1a\n");
  EXPECT_EQ(file.substr(file.size() - 8, 4), "IEND");
  std::map<std::string_view, std::string> chunks;
  for (file = file.substr(8); !file.empty();) {
    const std::string_view body = file.substr(4, 4 + png_number(file));
    EXPECT_EQ(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()),
              png_number(file.substr(4 + body.size())));
    chunks[body.substr(0, 4)] += body.substr(4);
    file = file.substr(8 + body.size());
  }
  return chunks;
}

bool has_stencil_at(const Picture& picture, const io::Canvas& stencil, io::Colour colour, int left,
                    int top) {
  // From the middle on, where most places fail at once.
  for (int i = 0; i < stencil.height(); ++i) {
    const int y = (i + stencil.height() / 2) % stencil.height();
    const std::span<const io::Colour> row = stencil.row(y);
    for (int x = 0; x < stencil.width(); ++x) {
      if ((row[x] == colour) != (picture.at(left + x, top + y) == colour)) return false;
    }
  }
  return true;
}

}  // namespace

Picture::Picture(std::string_view file) {
  const auto chunks = png_chunks(file);
  const std::string& header = chunks.at("IHDR");
  width_ = static_cast<int>(png_number(header));
  height_ = static_cast<int>(png_number(header.substr(4)));
  EXPECT_EQ(header.substr(8), (std::string{8, 2, 0, 0, 0}));

  const std::size_t row_bytes = 3 * width_;
  std::vector<Bytef> rows((1 + row_bytes) * height_);
  auto size = static_cast<uLongf>(rows.size());
  const std::string& data = chunks.at("IDAT");
  EXPECT_EQ(uncompress(rows.data(), &size, reinterpret_cast<const Bytef*>(data.data()),
                       static_cast<uLong>(data.size())),
            Z_OK);
  EXPECT_EQ(size, rows.size());
  for (int y = 0; y < height_; ++y) {
    Bytef* row = &rows[y * (1 + row_bytes)];
    EXPECT_EQ(*row++, 2) << "only the filter Up is decoded here";
    for (std::size_t i = 0; y > 0 && i < row_bytes; ++i) row[i] += *(row + i - 1 - row_bytes);
    rgb_.append(reinterpret_cast<const char*>(row), row_bytes);
  }
}

io::Colour Picture::at(int x, int y) const {
  io::Colour colour;
  std::memcpy(colour.data(), &rgb_.at(3 * (y * width_ + x)), colour.size());
  return colour;
}

std::optional<io::Box> Picture::bounds(io::Colour colour, int bottom) const {
  int left = width_, right = -1, first = height_, last = -1;
  for (int y = 0; y < bottom; ++y) {
    for (int x = 0; x < width_; ++x) {
      if (at(x, y) != colour) continue;
      left = std::min(left, x);
      right = std::max(right, x);
      first = std::min(first, y);
      last = y;
    }
  }
  if (last < 0) return std::nullopt;
  return io::Box{left, first, right - left + 1, last - first + 1};
}

bool Picture::shows(std::string_view text, io::Colour colour, int top, int bottom) const {
  for (const int dot : {2, 3}) {
    const io::Font font{dot, colour};
    const int space = 4 * dot;
    io::Canvas stencil(font.width(text) + 2 * space, font.height(), {});
    font.draw(text, space, 0, stencil);
    for (int y = top; y + stencil.height() <= bottom; ++y) {
      for (int x = 0; x + stencil.width() <= width_; ++x) {
        if (has_stencil_at(*this, stencil, colour, x, y)) return true;
      }
    }
  }
  return false;
}

}  // namespace cistern::test
