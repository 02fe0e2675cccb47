#include "cistern/channel/frame_layout.hpp"

#include <algorithm>

#include "core/checked_math.hpp"
#include "memory/backend.hpp"

namespace cistern {
namespace {

std::string in_words(const ElementType& type) {
  if (type.dtype()) return std::string(name(*type.dtype()));
  return "records of " + std::to_string(type.size_bytes()) + " bytes";
}

std::size_t alignment_of(DType dtype) {
  return size_bytes(dtype) / (dtype == DType::Complex64 || dtype == DType::Complex128 ? 2 : 1);
}

}  // namespace

FrameLayout& FrameLayout::add(std::string_view name, const ElementType& type, const Shape& shape) {
  return add(name, type, shape, detail::round_up(size_bytes_, detail::kAlignmentBytes));
}

FrameLayout& FrameLayout::add(std::string_view name, const ElementType& type, const Shape& shape,
                              std::size_t offset_bytes) {
  if (name.empty()) throw InvalidArgument("frame layout: an array needs a name");
  if (find(name) != nullptr) {
    throw InvalidArgument("frame layout: two arrays are named '", name, "'");
  }
  if (type.dtype() && offset_bytes % alignment_of(*type.dtype()) != 0) {
    throw InvalidArgument("frame layout: array '", name, "' of ", in_words(type), " is at byte ",
                          offset_bytes, "; use a multiple of ", alignment_of(*type.dtype()));
  }
  const std::size_t end = detail::checked_bytes(
      detail::multiply_add(shape.span(), type.size_bytes(), offset_bytes, "frame layout"), 1);
  arrays_.push_back({std::string(name), type, shape, offset_bytes});
  size_bytes_ = std::max(size_bytes_, end);
  return *this;
}

void FrameLayout::clear() {
  arrays_.clear();
  size_bytes_ = 0;
}

const ArrayLayout* FrameLayout::find(std::string_view name) const {
  const auto found = std::ranges::find(arrays_, name, &ArrayLayout::name);
  return found != arrays_.end() ? &*found : nullptr;
}

void detail::require_element(std::string_view array, const ElementType& actual,
                             const ElementType& wanted) {
  if (actual.dtype() == wanted.dtype() && actual.size_bytes() == wanted.size_bytes()) return;
  throw InvalidArgument("array '", array, "' holds ", in_words(actual), ", not ", in_words(wanted));
}

}  // namespace cistern
