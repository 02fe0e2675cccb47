#include "points/io/ply.hpp"

#include "points/io/binary_table.hpp"
#include "points/io/text_table.hpp"

namespace cistern::io {
namespace {

PointCloud read_text_body(LineReader& lines, const PlyHeader& header, Location location) {
  for (const Table& table : header.before) skip_text_table(lines, table);
  PointCloud cloud = read_text_points(lines, header.vertices, location);
  for (const Table& table : header.after) skip_text_table(lines, table);
  require_text_end(lines);
  return cloud;
}

PointCloud read_binary_body(ByteReader& bytes, const PlyHeader& header, std::endian order,
                            Location location) {
  require_binary_intact(bytes);
  for (const Table& table : header.before) skip_binary_table(bytes, table, order);
  PointCloud cloud = read_binary_points(bytes, header.vertices, order, location);
  for (const Table& table : header.after) skip_binary_table(bytes, table, order);
  require_binary_end(bytes);
  return cloud;
}

}  // namespace

// The elements after the vertices are read too: only the file's end shows that the counts are true.
PointCloud read_ply(ByteReader& bytes, Location location) {
  LineReader lines(bytes);
  const PlyHeader header = read_ply_header(lines);
  return header.order ? read_binary_body(bytes, header, *header.order, location)
                      : read_text_body(lines, header, location);
}

}  // namespace cistern::io
