#include "channel/layout_codec.hpp"

#include <algorithm>
#include <array>

#include "channel/packing.hpp"

// For each array: its name, offset and rank, the extent and stride of each axis, and its type as a
// run of bytes. A type is its code, and then the name, dtype and offset of each field.

namespace cistern::detail {
namespace {

DType checked_dtype(std::uint64_t number) {
  if (number > static_cast<unsigned>(DType::Complex128)) {
    throw FormatError("no dtype has the number ", number);
  }
  return static_cast<DType>(number);
}

void pack_type(const ElementType& type, Packer& out) {
  out.put(element_code(type));
  for (const Field& field : type.fields()) {
    out.put_text(field.name);
    out.put(static_cast<std::uint8_t>(field.dtype));
    out.put<std::uint64_t>(field.offset_bytes);
  }
}

ElementType unpack_type(Unpacker in) {
  const auto code = in.get<std::uint64_t>();
  std::vector<Field> fields;
  while (!in.done()) {
    fields.push_back({std::string(in.get_text()), checked_dtype(in.get<std::uint8_t>()),
                      in.get<std::uint64_t>()});
  }
  return element_of(code, std::move(fields));
}

std::size_t pack_layout(const FrameLayout& layout, Packer out) {
  for (const ArrayLayout& array : layout.arrays()) {
    out.put_text(array.name);
    out.put<std::uint64_t>(array.offset_bytes);
    out.put(static_cast<std::uint8_t>(array.shape.rank()));
    for (std::size_t axis = 0; axis < array.shape.rank(); ++axis) {
      out.put<std::uint64_t>(array.shape.extent(axis));
      out.put<std::uint64_t>(array.shape.stride(axis));
    }
    Packer measure;
    pack_type(array.type, measure);
    out.put(static_cast<std::uint32_t>(measure.size_bytes()));
    pack_type(array.type, out);
  }
  return out.size_bytes();
}

Shape unpack_shape(Unpacker& in) {
  const std::size_t rank = in.get<std::uint8_t>();
  if (rank > Shape::kMaxRank) throw FormatError("an array has ", rank, " axes");
  std::array<std::size_t, Shape::kMaxRank> extents{};
  std::array<std::size_t, Shape::kMaxRank> strides{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    extents[axis] = in.get<std::uint64_t>();
    strides[axis] = in.get<std::uint64_t>();
  }
  return {std::span(extents).first(rank), std::span(strides).first(rank)};
}

}  // namespace

ElementType element_of(std::uint64_t code, std::vector<Field> fields) {
  const std::uint64_t scalar = code & 0xff;
  if (element_bytes(code) == 0) throw FormatError("an element has no size");
  ElementType type = scalar != 0 ? ElementType(checked_dtype(scalar - 1))
                                 : ElementType(std::move(fields), element_bytes(code));
  if (element_code(type) != code) throw FormatError("an element's size is not that of its dtype");
  return type;
}

std::size_t encode_layout(const FrameLayout& layout, std::span<std::byte> room) {
  if (const std::size_t needed = pack_layout(layout, Packer()); needed > room.size()) {
    throw InvalidArgument("frame layout: describing its ", layout.arrays().size(), " arrays takes ",
                          needed, " bytes, and the limit is ", room.size(),
                          "; use fewer arrays or fields, or shorter names");
  }
  return pack_layout(layout, Packer(room));
}

void LayoutDecoder::decode(std::span<const std::byte> bytes) {
  layout_.clear();
  for (Unpacker in(bytes); !in.done();) {
    const std::string_view name = in.get_text();
    const auto offset_bytes = in.get<std::uint64_t>();
    const Shape shape = unpack_shape(in);
    const std::span<const std::byte> type = in.get_bytes();
    const std::size_t index = layout_.arrays().size();
    if (index == types_.size() || !std::ranges::equal(type, types_[index].encoded)) {
      types_.erase(types_.begin() + static_cast<std::ptrdiff_t>(index), types_.end());
      types_.push_back({{type.begin(), type.end()}, unpack_type(Unpacker(type))});
    }
    layout_.add(name, types_[index].type, shape, offset_bytes);
  }
}

}  // namespace cistern::detail
