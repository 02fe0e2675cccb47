#include "points/io/ply.hpp"

#include "points/io/binary_table.hpp"
#include "points/io/text_table.hpp"

namespace cistern::io {

Body open_ply(ByteReader& bytes, FilePart part) {
  LineReader lines(bytes);
  const PlyHeader header = read_ply_header(lines);
  if (!header.order) return open_text_tables(lines, header.elements, part);
  require_binary_intact(bytes);
  return open_binary_tables(bytes, header.elements, *header.order, part);
}

}  // namespace cistern::io
