#include "arrays/slices.hpp"

namespace cistern::python {
namespace {

/// `count` places along an axis.
struct Pick {
  std::size_t first = 0;
  std::size_t count = 1;
  std::size_t step = 1;
  bool keeps_axis = true;
};

Pick pick(nb::handle index, std::size_t extent) {
  if (nb::isinstance<nb::slice>(index)) {
    const auto [first, end, step, count] = nb::borrow<nb::slice>(index).compute(extent);
    if (step < 0) throw InvalidArgument("slice: the step is ", step, "; it must be positive");
    return {static_cast<std::size_t>(first), count, count > 1 ? static_cast<std::size_t>(step) : 1};
  }
  const Py_ssize_t given = PyNumber_AsSsize_t(index.ptr(), PyExc_IndexError);
  if (given == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  const std::size_t place = given < 0 ? given + extent : given;
  if (place >= extent) {
    throw nb::index_error(text_of("index ", given, " is outside an axis of ", extent).c_str());
  }
  return {.first = place, .keeps_axis = false};
}

Array part_from(const Array& array, std::size_t offset_bytes, const ElementType& type,
                const Shape& shape) {
  const View<const std::byte> bytes = array.view.bytes();
  if (shape.size() == 0) offset_bytes = 0;
  return array.part({bytes.slice(offset_bytes, bytes.size() - offset_bytes), type, shape});
}

}  // namespace

Array slice_array(const Array& array, nb::handle index) {
  const auto indices =
      nb::borrow<nb::tuple>(support("spell_out_indices")(index, array.shape().rank()));
  const Shape& shape = array.shape();
  if (indices.size() > shape.rank()) {
    throw nb::index_error(text_of(indices.size(), " indices are too many for ", shape).c_str());
  }
  std::vector<std::size_t> extents;
  std::vector<std::size_t> strides;
  std::size_t offset = 0;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    const Pick picked = axis < indices.size() ? pick(indices[axis], shape.extent(axis))
                                              : Pick{.count = shape.extent(axis)};
    offset += picked.first * shape.stride(axis);
    if (!picked.keeps_axis) continue;
    extents.push_back(picked.count);
    strides.push_back(picked.step * shape.stride(axis));
  }
  const ElementType& type = array.view.type();
  return part_from(array, offset * type.size_bytes(), type, {extents, strides});
}

Array reshape_array(const Array& array, nb::handle extents) {
  const Shape shape = to_shape(support("resolve_extents")(extents, array.shape().size()));
  if (array.shape().flatten().size() != shape.size()) {
    throw InvalidArgument("reshape: ", array.shape(), " and ", shape, " differ in size");
  }
  return array.part({array.view.bytes(), array.view.type(), shape});
}

Array reinterpret_array(const Array& array, const ElementType& type) {
  array.shape().flatten();
  return array.part({array.view.bytes(), type});
}

Array field_of(const Array& array, std::string_view name) {
  const ElementType& record = array.view.type();
  const auto field = std::ranges::find(record.fields(), name, &Field::name);
  if (field == record.fields().end()) {
    throw InvalidArgument("field: ", name_of(record), " has none named '", name, "'");
  }
  const std::size_t scalar_bytes = size_bytes(field->dtype);
  if (record.size_bytes() % scalar_bytes != 0 || field->offset_bytes % scalar_bytes != 0) {
    throw InvalidArgument("field: '", name, "' is not aligned in ", name_of(record),
                          "; use numpy.asarray on the host");
  }
  std::vector<std::size_t> strides(array.shape().strides().begin(), array.shape().strides().end());
  for (std::size_t& stride : strides) stride *= record.size_bytes() / scalar_bytes;
  return part_from(array, field->offset_bytes, field->dtype, array.shape().with_strides(strides));
}

}  // namespace cistern::python
