#include "points/io/pcd.hpp"

#include "points/io/binary_table.hpp"
#include "points/io/text_table.hpp"

namespace cistern::io {

PointCloud read_pcd(ByteReader& bytes, Location location) {
  LineReader lines(bytes);
  const PcdHeader header = read_pcd_header(lines);
  if (header.data == PcdData::Ascii) {
    PointCloud cloud = read_text_points(lines, header.points, location);
    require_text_end(lines);
    return cloud;
  }
  require_binary_intact(bytes);
  PointCloud cloud = header.data == PcdData::Binary
                         ? read_binary_points(bytes, header.points, std::endian::little, location)
                         : read_pcd_compressed(bytes, header.points, location);
  require_binary_end(bytes);
  return cloud;
}

}  // namespace cistern::io
