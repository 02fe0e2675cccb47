#include "points/io/pcd.hpp"

#include "points/io/binary_table.hpp"
#include "points/io/text_table.hpp"

namespace cistern::io {

Body open_pcd(ByteReader& bytes, FilePart part) {
  LineReader lines(bytes);
  const PcdHeader header = read_pcd_header(lines);
  if (header.data == PcdData::Ascii)
    return open_text_tables(lines, {.points = header.points}, part);
  require_binary_intact(bytes);
  if (header.data == PcdData::Compressed) return open_pcd_compressed(bytes, header.points, part);
  return open_binary_tables(bytes, {.points = header.points}, std::endian::little, part);
}

}  // namespace cistern::io
