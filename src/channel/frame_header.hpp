#pragma once

#include <cstdint>
#include <type_traits>

namespace cistern::detail {

/// All that describes a frame but its notes, which are its encoded layout and then its metadata.
/// With a stamp it fills one cache line, so a plain list costs a receiver no other read.
struct FrameHeader {
  std::uint64_t sequence = 0;
  std::uint64_t size_bytes = 0;
  std::int64_t capture_ns = 0;
  std::int64_t publish_ns = 0;
  std::uint64_t element = 0;         ///< Of a plain list, which has no layout. See `element_code`.
  std::uint64_t timeline_value = 0;  ///< What the sender's timeline has reached with it, or 0.
  std::uint16_t layout_bytes = 0;
  std::uint16_t metadata_bytes = 0;
  std::uint32_t slot = 0;

  std::size_t notes_bytes() const { return std::size_t{layout_bytes} + metadata_bytes; }
};
static_assert(sizeof(FrameHeader) == 56 && std::has_unique_object_representations_v<FrameHeader>);

/// Changes with any struct or message that peers share.
inline constexpr std::uint32_t kProtocolVersion = 1;

}  // namespace cistern::detail
