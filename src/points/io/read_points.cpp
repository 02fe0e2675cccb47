#include "cistern/points/io/read_points.hpp"

#include <system_error>

#include "points/io/pcd.hpp"
#include "points/io/ply.hpp"
#include "points/io/raw_scan.hpp"
#include "points/io/signature.hpp"
#include "points/io/text.hpp"

namespace cistern {
namespace io {
namespace {

/// Goes by the content where that tells the format, and by the name only where it cannot.
PointCloud read_any_format(const std::filesystem::path& path, Location location) {
  ByteReader bytes(path);
  const std::string_view start = bytes.peek(ByteReader::kChunkBytes);
  if (start.empty()) throw FormatError("the file is empty");
  if (const std::optional<std::string_view> foreign = foreign_format(start)) {
    throw FormatError("it is ", *foreign);
  }

  const Signature signature = read_signature(start);
  if (signature.content == Content::Pcd || signature.content == Content::Ply) {
    bytes.advance(signature.byte_order_mark_bytes);
    if (signature.utf16) bytes.decode_utf16(*signature.utf16);
    return (signature.content == Content::Pcd ? read_pcd : read_ply)(bytes, location);
  }

  const std::optional<RawFormat> raw = raw_format_of(path);
  if (raw && signature.content == Content::OtherBinary) return read_raw_scan(bytes, *raw, location);
  const std::string sample = quote(start.substr(0, 16));
  if (raw) throw FormatError("its name says ", raw->name, ", but it is text that starts ", sample);
  throw FormatError("it starts ", sample, ", which is not a PCD or PLY header, and its name does ",
                    "not end with .bin (KITTI) or .pcd.bin (nuScenes)");
}

}  // namespace
}  // namespace io

PointCloud read_points(const std::filesystem::path& path, Location location) {
  if (!location.on_host()) {
    throw InvalidArgument("read_points: cannot read into ", location,
                          "; read into pinned host memory and copy from there");
  }
  try {
    return io::read_any_format(path, location);
  } catch (const FormatError& error) {
    throw FormatError(path.string(), ": ", error.what());
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(path.string(), ": ", error.what());
  } catch (const std::system_error& error) {
    throw IoError(path.string(), ": cannot read: ", error.code().message());
  }
}

}  // namespace cistern
