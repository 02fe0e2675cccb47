#pragma once

#include <span>
#include <string_view>

#include "cistern/channel/metadata.hpp"

namespace cistern::detail {

// These give the size. They throw `InvalidArgument`, and write nothing, if it is more than the
// room.
std::size_t encode_struct(std::string_view name, std::span<const std::byte> value,
                          std::span<std::byte> room);
std::size_t encode_map(const MetadataMap& map, std::span<std::byte> room);

struct EncodedMetadata {
  std::string_view struct_name;  ///< Empty for a map, and for no metadata.
  std::span<const std::byte> content;
};

// These throw `FormatError` for bytes that no encoder has made.
EncodedMetadata split_metadata(std::span<const std::byte> bytes);
MetadataMap decode_map(std::span<const std::byte> content);

}  // namespace cistern::detail
