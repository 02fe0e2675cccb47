#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cistern::io {

enum class Content : std::uint8_t {
  Las,
  Pcd,
  Ply,
  OtherText,
  Printable,  ///< It may be text, but is too short or has too little ASCII to tell.
  OtherBinary
};

/// What the first bytes of a file tell of it.
struct Signature {
  Content content = Content::OtherBinary;
  std::size_t byte_order_mark_bytes = 0;
  std::optional<std::endian> utf16;
  bool tentative = false;  ///< Whether more of the text may yet show a PCD or PLY header.
};

Signature read_signature(std::string_view start);

/// What a file that starts so is and what to do with it, if it is of a well-known other format.
std::optional<std::string_view> foreign_format(std::string_view start);

}  // namespace cistern::io
