#include "arrays/foreign.hpp"

#include "arrays/dlpack.hpp"
#include "arrays/exports.hpp"

namespace cistern::python {

Array Foreign::to_array() && {
  const std::vector<std::size_t> sizes(extents.begin(), extents.end());
  Shape shape(sizes);
  if (!strides_bytes.empty() && shape.size() != 0) {
    const auto element_bytes = static_cast<std::int64_t>(type.size_bytes());
    std::vector<std::size_t> strides(shape.strides().begin(), shape.strides().end());
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      if (sizes[axis] == 1)
        continue;  // Its stride means nothing, and libraries put anything there.
      const std::int64_t stride = strides_bytes[axis];
      if (stride < 0 || stride % element_bytes != 0) {
        throw InvalidArgument("array: axis ", axis, " has a stride of ", stride,
                              " bytes, which is ", stride < 0 ? "negative" : "not whole elements",
                              "; pass a contiguous copy");
      }
      strides[axis] = stride / element_bytes;
    }
    shape = shape.with_strides(strides);
  }
  const View<const std::byte> bytes(static_cast<const std::byte*>(data), span_bytes(type, shape),
                                    location);
  const std::span<const std::byte> range(bytes.data(), bytes.size());
  if (std::optional<Array> whole = location.on_host() ? Exported::find(range) : std::nullopt) {
    const View<const std::byte> all = whole->view.bytes();
    whole->writable &= writable;
    return whole->part({all.slice(range.data() - all.data(), range.size()), type, shape});
  }
  Array array(AnyView(bytes, std::move(type), shape), writable);
  array.history->owner = std::move(owner);
  array.history->borrowed = range;
  return array;
}

Array to_array(nb::handle object) {
  if (nb::isinstance<Array>(object)) return nb::cast<const Array&>(object);
  if (nb::hasattr(object.type(), "_as_buffer")) return to_array(object.attr("_as_buffer")());
  if (std::optional<Array> array = import_host_buffer(object)) return *array;
  if (nb::hasattr(object, "__dlpack__")) return dlpack::import_array(object);
  const nb::object interface = nb::getattr(object, "__cuda_array_interface__", nb::none());
  if (interface.is_none()) {
    throw_wrong_type("an array with the buffer protocol, DLPack or __cuda_array_interface__",
                     object);
  }
  return import_cuda_array(object, interface);
}

}  // namespace cistern::python
