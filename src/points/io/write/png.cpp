#include "points/io/write/png.hpp"

#include <zlib.h>

#include <string>

#include "cistern/core/error.hpp"

namespace cistern::io {
namespace {

std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
  return bytes;
}

void produce_chunk(std::string_view type, std::string_view data, const Sink& sink) {
  const std::string body = std::string(type).append(data);
  const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  sink(big_endian(data.size()) + body + big_endian(checksum));
}

/// Each row as its difference from the one above, which is zero within an enlarged cell.
std::vector<Bytef> filtered_rows(const Canvas& canvas) {
  constexpr Bytef kUpFilter = 2;
  const std::vector<Colour> black(canvas.width());
  std::vector<Bytef> bytes;
  bytes.reserve(canvas.height() * (1 + sizeof(Colour) * canvas.width()));
  std::span<const Colour> above = black;
  for (int y = 0; y < canvas.height(); ++y) {
    const std::span<const Colour> row = canvas.row(y);
    bytes.push_back(kUpFilter);
    for (std::size_t x = 0; x < row.size(); ++x) {
      for (std::size_t c = 0; c < 3; ++c) bytes.push_back(row[x][c] - above[x][c]);
    }
    above = row;
  }
  return bytes;
}

std::string deflated(const std::vector<Bytef>& bytes) {
  const auto plain_size = static_cast<uLong>(bytes.size());
  uLongf size = compressBound(plain_size);
  std::string result(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(result.data()), &size, bytes.data(), plain_size) != Z_OK) {
    throw OutOfMemory("write_grid: zlib has no memory to compress the picture");
  }
  result.resize(size);
  return result;
}

}  // namespace

void produce_png(const Canvas& canvas, const Sink& sink) {
  const std::string plain_rgb8 = {8, 2, 0, 0, 0};  // Depth, colour type, and the default methods.
  sink("\x89PNG\r\n\x1a\n");
  produce_chunk("IHDR", big_endian(canvas.width()) + big_endian(canvas.height()) + plain_rgb8,
                sink);
  produce_chunk("IDAT", deflated(filtered_rows(canvas)), sink);
  produce_chunk("IEND", "", sink);
}

}  // namespace cistern::io
