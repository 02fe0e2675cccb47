#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cistern/memory/any_view.hpp"

namespace cistern {

/// The name of a frame's only array, unless the sender gives another.
inline constexpr std::string_view kDefaultArray = "data";

struct ArrayLayout {
  std::string name;
  ElementType type;
  Shape shape;
  std::size_t offset_bytes = 0;  ///< From the start of the frame.
};

/// The named arrays of a frame, and where each lies in it.
class FrameLayout {
 public:
  /// Adds an array behind the others, aligned to 256 bytes. A shape's strides give a pitch. Throws
  /// `InvalidArgument` if the name is empty or taken.
  FrameLayout& add(std::string_view name, const ElementType& type, const Shape& shape);

  /// Likewise, at a place of your choice. Arrays may overlap, as the columns of a table do.
  FrameLayout& add(std::string_view name, const ElementType& type, const Shape& shape,
                   std::size_t offset_bytes);

  /// Keeps its memory, so that describing the next frame takes none for names of up to 15 bytes.
  void clear();

  std::span<const ArrayLayout> arrays() const { return arrays_; }

  /// Null if no array has that name.
  const ArrayLayout* find(std::string_view name) const;

  /// From the start of the frame to the end of its last element.
  std::size_t size_bytes() const { return size_bytes_; }

 private:
  std::vector<ArrayLayout> arrays_;
  std::size_t size_bytes_ = 0;
};

namespace detail {

/// An element type without its fields, as one number, which is never 0.
constexpr std::uint64_t element_code(std::size_t size_bytes, std::optional<DType> dtype) {
  return std::uint64_t{size_bytes} << 8 | (dtype ? static_cast<unsigned>(*dtype) + 1 : 0);
}

template <class T>
constexpr std::uint64_t element_code() {
  if constexpr (Scalar<std::remove_const_t<T>>) {
    return element_code(sizeof(T), dtype_of<std::remove_const_t<T>>());
  } else {
    return element_code(sizeof(T), std::nullopt);
  }
}

/// Throws `InvalidArgument` unless elements of `actual` may be read as `wanted`: the same scalar,
/// or a record of the same size.
void require_element(std::string_view array, const ElementType& actual, const ElementType& wanted);

}  // namespace detail
}  // namespace cistern
