#include "points/io/formats.hpp"

#include "points/io/delimited.hpp"
#include "points/io/file_names.hpp"
#include "points/io/las.hpp"
#include "points/io/pcd.hpp"
#include "points/io/ply.hpp"
#include "points/io/raw_scan.hpp"
#include "points/io/signature.hpp"
#include "points/io/text.hpp"

namespace cistern::io {

Body open_any_format(ByteReader& bytes, const std::filesystem::path& path, FilePart part) {
  std::string_view start = bytes.peek(ByteReader::kFirstBytes);
  if (start.empty()) throw FormatError("the file is empty");
  if (const std::optional<std::string_view> foreign = foreign_format(start)) {
    throw FormatError("it is ", *foreign);
  }

  Signature signature = read_signature(start);
  if (signature.tentative) {
    start = bytes.peek(2 * ByteReader::kChunkBytes);
    signature = read_signature(start);
  }
  const auto text = [&]() -> ByteReader& {
    bytes.advance(signature.byte_order_mark_bytes);
    if (signature.utf16) bytes.decode_utf16(*signature.utf16);
    return bytes;
  };
  if (signature.content == Content::Las) return open_las(bytes, part);
  if (signature.content == Content::Pcd) return open_pcd(text(), part);
  if (signature.content == Content::Ply) return open_ply(text(), part);

  const std::string sample = quote(start.substr(0, 16));
  if (const std::optional<RawFormat> raw = raw_format_of(path)) {
    if (signature.content != Content::OtherText) return open_raw_scan(bytes, *raw, part);
    throw FormatError("its name says ", raw->name, ", but it is text that starts ", sample);
  }
  const Named named = named_as(path);
  if (named == Named::Headed) {
    throw FormatError("it starts ", sample, ", which is not a PCD, PLY or LAS header");
  }
  const bool named_text = named == Named::PointText || named == Named::AnyText;
  if (named_text || signature.content != Content::OtherBinary) return open_delimited(text(), part);
  throw FormatError("it starts ", sample,
                    ", which is not text or a PCD, PLY or LAS header, and its ",
                    "name does not end with .bin (KITTI) or .pcd.bin (nuScenes)");
}

}  // namespace cistern::io
