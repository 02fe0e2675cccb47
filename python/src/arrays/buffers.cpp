#include <array>

#include "arrays/dlpack.hpp"
#include "arrays/foreign.hpp"
#include "arrays/slices.hpp"
#include "core/devices.hpp"

namespace cistern::python {
namespace {

void make_unpooled(Array* self, const LocationLike& where, const ShapeLike& extents,
                   const DTypeLike& dtype) {
  const Location location = to_location(where);
  const ElementType type = to_element_type(dtype);
  const Shape shape = to_shape(extents);
  const std::size_t size_bytes = span_bytes(type, shape);
  const auto bytes =
      share_blocking(without_gil([&] { return Buffer<std::byte>(location, size_bytes); }));
  new (self) Array({bytes->view(), type, shape}, true);
  self->history->owner = bytes;
}

/// NumPy comes here only when the buffer protocol has failed, and would hide the reason.
NumpyArray as_numpy(nb::pointer_and_handle<Array> self, nb::handle dtype, nb::handle copy) {
  self.p->await();
  return support("as_numpy")(self.h, dtype, copy);
}

void add_views(nb::class_<Array>& type) {
  type.def(
          "__getitem__",
          [](const Array& self, const Hinted<"cistern._types.Index">& index) {
            return slice_array(self, index);
          },
          "index"_a, "A part of it, by integers and slices.")
      .def(
          "transpose",
          [](const Array& self, const std::optional<std::vector<std::size_t>>& axes) {
            return self.part({self.view.bytes(), self.view.type(),
                              axes ? self.shape().transpose(*axes) : self.shape().transpose()});
          },
          "axes"_a = nb::none(), "The same elements with the axes in that order, or in reverse.")
      .def(
          "reshape",
          [](const Array& self, const ShapeLike& shape) { return reshape_array(self, shape); },
          "shape"_a, "The same elements, which are dense, in another shape.")
      .def(
          "flatten", [](const Array& self) { return reshape_array(self, nb::int_(-1)); },
          "The same elements, which are dense, along one axis.")
      .def(
          "reinterpret",
          [](const Array& self, const DTypeLike& dtype) {
            return reinterpret_array(self, to_element_type(dtype));
          },
          "dtype"_a, "The same bytes, which are dense, as a list of another type.")
      .def("field", &field_of, "name"_a, "One field of each record.");
}

void add_protocols(nb::class_<Array>& type) {
  type.def("__dlpack__", &dlpack::export_capsule, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none(),
           "A DLPack capsule. `stream` is ordered after the work on the memory, and keeps it from "
           "reuse.")
      .def(
          "__dlpack_device__", [](const Array& self) -> Hinted<"tuple[int, int]"> {
            const dlpack::Place place = dlpack::place_of(self.location());
            return nb::object(nb::make_tuple(static_cast<int>(place.type), place.index));
          })
      .def_prop_ro(
          "__cuda_array_interface__", [](const Array& self) -> Hinted<"dict[str, typing.Any]"> {
            return export_cuda_array(self);
          })
      .def(
          "as_torch",
          [](const Array& self) -> Any {
            return dlpack::export_like(self, nb::module_::import_("torch").attr("Tensor"));
          },
          "What `torch.from_dlpack` gives, in a fraction of its time.")
      .def("__array__", &as_numpy, "dtype"_a = nb::none(), "copy"_a = nb::none());
}

}  // namespace

void bind_buffers(nb::module_& module) {
  static std::array<PyType_Slot, 3> slots = {
      {{Py_bf_getbuffer, reinterpret_cast<void*>(&export_host_buffer)},
       {Py_bf_releasebuffer, reinterpret_cast<void*>(&release_host_buffer)}}};
  nb::class_<Array> type(
      module, "Buffer", nb::type_slots(slots.data()),
      "An array at any location, which NumPy, PyTorch, CuPy and JAX use in place. "
      "The memory lives as long as any buffer or array over it.");
  type.def("__init__", &make_unpooled, "location"_a, "shape"_a, "dtype"_a = "uint8",
           "Allocates uninitialised elements outside any pool.")
      .def_prop_ro("shape", [](const Array& self) { return to_tuple(self.shape().extents()); })
      .def_prop_ro(
          "strides", [](const Array& self) { return to_tuple(self.shape().strides()); },
          "In elements.")
      .def_prop_ro("dtype", [](const Array& self) { return self.view.type(); })
      .def_prop_ro(
          "size", [](const Array& self) { return self.shape().size(); }, "Its elements.")
      .def_prop_ro(
          "size_bytes", [](const Array& self) { return self.view.bytes().size(); },
          "From the first element to the end of the last.")
      .def_prop_ro("location", &Array::location)
      .def_prop_ro("device", &Array::device)
      .def_ro("writable", &Array::writable)
      .def_prop_ro(
          "data",
          [](const Array& self) {
            return reinterpret_cast<std::uintptr_t>(self.view.bytes().data());
          },
          "The address of the first element, or 0 if it has none.")
      .def(
          "used_on",
          [](const Array& self, const StreamLike& stream) {
            self.share_with(to_queue(stream, self.device()));
          },
          "stream"_a,
          "Says that work of your own on `stream` uses this memory. That work is then ordered with "
          "Cistern's calls, and the memory is not reused before it has run.")
      .def("__len__",
           [](const Array& self) {
             if (self.shape().rank() == 0)
               throw nb::type_error("a buffer of no axes has no length");
             return self.shape().extent(0);
           })
      .def("__repr__", [](const Array& self) {
        return text_of("<cistern.Buffer ", self.shape(), " of ", name_of(self.view.type()), " in ",
                       self.location(), self.writable ? ">" : ", read-only>");
      });
  add_views(type);
  add_protocols(type);
  module.def(
      "as_buffer", [](const ArrayLike& array) { return to_array(array); }, "array"_a,
      "A `Buffer` over another library's array, with no copy.");
}

}  // namespace cistern::python
