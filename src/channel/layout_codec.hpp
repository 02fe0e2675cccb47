#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cistern/channel/frame_layout.hpp"

namespace cistern::detail {

/// An element type without its fields, as one number, which is never 0.
inline std::uint64_t element_code(const ElementType& type) {
  const std::optional<DType> dtype = type.dtype();
  return std::uint64_t{type.size_bytes()} << 8 | (dtype ? static_cast<unsigned>(*dtype) + 1 : 0);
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
