#include "cistern/memory/any_view.hpp"

#include <algorithm>

#include "core/checked_math.hpp"

namespace cistern {
namespace {

void check_record(const std::vector<Field>& fields, std::size_t record_bytes) {
  if (record_bytes == 0) throw InvalidArgument("record: it needs at least one byte");
  for (const Field& field : fields) {
    if (field.offset_bytes > record_bytes ||
        size_bytes(field.dtype) > record_bytes - field.offset_bytes) {
      throw InvalidArgument("record: field '", field.name, "', a ", name(field.dtype), " at byte ",
                            field.offset_bytes, ", reaches past the record's ", record_bytes,
                            " bytes");
    }
    if (std::ranges::count(fields, field.name, &Field::name) > 1) {
      throw InvalidArgument("record: two fields are named '", field.name, "'");
    }
  }
}

std::size_t whole_elements(std::size_t size_bytes, const ElementType& type) {
  if (size_bytes % type.size_bytes() != 0) {
    throw InvalidArgument("view: ", size_bytes, " bytes are not whole elements of ",
                          type.size_bytes(), " bytes; check the stride");
  }
  return size_bytes / type.size_bytes();
}

}  // namespace

ElementType::ElementType(DType dtype) : dtype_(dtype), size_bytes_(cistern::size_bytes(dtype)) {}

ElementType::ElementType(std::vector<Field> fields, std::size_t size_bytes)
    : size_bytes_(size_bytes) {
  check_record(fields, size_bytes);
  if (!fields.empty()) fields_ = std::make_shared<const std::vector<Field>>(std::move(fields));
}

std::span<const Field> ElementType::fields() const {
  return fields_ ? std::span(*fields_) : std::span<const Field>();
}

AnyView::AnyView(View<const std::byte> bytes, ElementType type, const Shape& shape)
    : type_(std::move(type)), shape_(shape) {
  const std::size_t needed = detail::multiply_add(shape.span(), type_.size_bytes(), 0, "view");
  if (needed > bytes.size()) {
    throw InvalidArgument("view: the shape spans ", needed, " bytes, but the memory has ",
                          bytes.size(), "; check the extents and strides");
  }
  bytes_ = bytes.slice(0, needed);
}

AnyView::AnyView(View<const std::byte> bytes, const ElementType& type)
    : AnyView(bytes, type, {whole_elements(bytes.size(), type)}) {}

}  // namespace cistern
