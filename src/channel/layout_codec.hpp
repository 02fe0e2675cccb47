#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cistern/channel/frame_layout.hpp"

namespace cistern::detail {

inline std::uint64_t element_code(const ElementType& type) {
  return element_code(type.size_bytes(), type.dtype());
}

inline std::size_t element_bytes(std::uint64_t code) { return code >> 8; }

/// Throws `FormatError` if the code is of no type.
ElementType element_of(std::uint64_t code, std::vector<Field> fields = {});

/// Gives the size. Throws `InvalidArgument`, and writes nothing, if that is more than the room.
std::size_t encode_layout(const FrameLayout& layout, std::span<std::byte> room);

/// Reads layouts, and takes no memory for one that differs from the last in its shapes alone.
class LayoutDecoder {
 public:
  /// Throws `FormatError` or `InvalidArgument` unless the bytes are those of a valid layout.
  void decode(std::span<const std::byte> bytes);

  const FrameLayout& layout() const { return layout_; }

 private:
  struct KnownType {
    std::vector<std::byte> encoded;
    ElementType type;
  };

  FrameLayout layout_;
  std::vector<KnownType> types_;  // By array.
};

}  // namespace cistern::detail
