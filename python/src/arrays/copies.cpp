#include "arrays/copies.hpp"

#include "arrays/work.hpp"
#include "cistern/memory/copy.hpp"
#include "core/devices.hpp"

namespace cistern::python {
namespace {

/// The same bytes, with an element's as one more axis. Axes of one element make room for it.
Shape in_bytes(const Shape& shape, std::size_t element_bytes) {
  std::vector<std::size_t> extents;
  std::vector<std::size_t> strides;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape.extent(axis) == 1) continue;
    extents.push_back(shape.extent(axis));
    strides.push_back(shape.stride(axis) * element_bytes);
  }
  extents.push_back(element_bytes);
  strides.push_back(1);
  return {extents, strides};
}

/// `shape`, or the dense one of `other`'s extents if it is a list of as many elements.
Shape shaped_like(const Shape& shape, const Shape& other) {
  const bool list = shape.rank() == 1 && shape.dense() && shape.size() == other.size();
  return list ? Shape(other.extents()) : shape;
}

void copy_arrays(const ArrayLike& source, const ArrayLike& destination, const StreamLike& stream) {
  Work work;
  const Array from = work.reads(source);
  const Array to = work.writes(destination);
  work.queue(stream, copier_of(from.location(), to.location()),
             [&](StreamRef queue) { copy_elements(from, to, queue); });
}

void fill_array(const ArrayLike& destination, std::uint8_t value, const StreamLike& stream) {
  Work work;
  const Array to = work.writes(destination);
  if (!to.shape().dense())
    throw InvalidArgument("fill: ", to.shape(), " is not dense; `copy` into it");
  work.queue(stream, to.device(),
             [&](StreamRef queue) { fill(to.writable_bytes(), std::byte{value}, queue); });
}

}  // namespace

void copy_elements(const Array& from, const Array& to, StreamRef stream) {
  const ElementType& type = from.view.type();
  if (!same_type(type, to.view.type())) {
    throw InvalidArgument("copy: source holds ", name_of(type), ", destination holds ",
                          name_of(to.view.type()), "; convert or reinterpret one of them");
  }
  const Shape source = shaped_like(from.shape(), to.shape());
  const Shape target = shaped_like(to.shape(), source);
  if (!std::ranges::equal(source.extents(), target.extents())) {
    throw InvalidArgument("copy: source is ", from.shape(), ", destination is ", to.shape(),
                          "; slice, transpose or reshape one to match the other");
  }
  if (target.size() == 0) return;
  if (source.dense() && target.dense()) return copy(from.view.bytes(), to.writable_bytes(), stream);
  copy(StridedView(from.view.bytes(), in_bytes(source, type.size_bytes())),
       StridedView(to.writable_bytes(), in_bytes(target, type.size_bytes())), stream);
}

Device copier_of(const Location& from, const Location& to) {
  return to.on_host() ? from.device : to.device;
}

Array allocate_array(Pool& pool, const ElementType& type, const Shape& shape, nb::handle stream) {
  const std::size_t size_bytes = span_bytes(type, shape);
  Buffer<std::byte> bytes;
  Work work;
  if (stream.is_none()) {
    without_gil([&] { bytes = pool.allocate<std::byte>(size_bytes); });
  } else {
    work.queue(stream, pool.device(),
               [&](StreamRef queue) { bytes = pool.allocate<std::byte>(size_bytes, queue); });
  }
  Array array = work.result({bytes.view(), type, shape});
  array.history->owner = share_blocking(pool.share());  // So its release never waits with the GIL.
  return array;
}

Array copy_to(const Array& array, Pool pool, nb::handle stream) {
  Work work;
  work.add(array, false);
  const Array made = work.add(
      allocate_array(pool, array.view.type(), Shape(array.shape().extents()), stream), true);
  work.queue(stream, copier_of(array.location(), made.location()),
             [&](StreamRef queue) { copy_elements(array, made, queue); });
  return made;
}

NumpyArray download_array(const Array& array, nb::handle stream) {
  const nb::object numpy = nb::module_::import_("numpy");
  const nb::object values = numpy.attr("empty")(to_tuple(array.shape().extents()),
                                                support("numpy_dtype")(array.view.type()));
  const Array room = to_array(values.attr("reshape")(-1).attr("view")("uint8"));
  const Array to =
      room.part({room.view.bytes(), array.view.type(), Shape(array.shape().extents())});
  Work work;
  work.add(array, false);
  work.block(stream, array.device(), [&](StreamRef queue) {
    if (queue.recording()) throw InvalidState("download: it blocks, so it cannot be recorded");
    copy_elements(array, to, queue);
    queue.wait();
  });
  return values;
}

void bind_copies(nb::module_& module) {
  module.def("copy", &copy_arrays, "source"_a, "destination"_a, "stream"_a = nb::none(),
             "Copies between arrays of one type and shape, at any two locations.");
  module.def("fill", &fill_array, "destination"_a, "value"_a = 0, "stream"_a = nb::none(),
             "Sets every byte of a dense array to `value`.");
  module.def(
      "upload",
      [](const ArrayLike& values, const PoolLike& pool, const StreamLike& stream) {
        return copy_to(to_array(values),
                       nb::isinstance<Pool>(pool) ? to_pool(pool) : default_pool(to_location(pool)),
                       stream);
      },
      "values"_a, "pool"_a, "stream"_a = nb::none(),
      "A dense copy of `values`, in a pool, or in the `default_pool` of a location.");
  module.def(
      "download",
      [](const ArrayLike& array, const StreamLike& stream) {
        return download_array(to_array(array), stream);
      },
      "array"_a, "stream"_a = nb::none(), "Blocks, and gives a copy of `array` as a NumPy array.");
}

}  // namespace cistern::python
