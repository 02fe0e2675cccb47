#include "channel/frames.hpp"

#include <array>

#include "arrays/foreign.hpp"
#include "channel/calls.hpp"

namespace cistern::python {
namespace {

std::vector<std::string_view> array_names(const FrameHandle& self) {
  std::vector<std::string_view> names(self.frame.array_count());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = self.frame.array_name(i);
  return names;
}

Array array_or_only(const FrameHandle& self, std::optional<std::string_view> name) {
  const bool only = !name && self.frame.array_count() == 1;
  return self.array(only ? self.frame.array_name(0) : name.value_or(kDefaultArray));
}

/// A method of the frame that is its only array's.
auto forward_to_array(const char* method) {
  return [method](const FrameHandle& self, const nb::args& args, const nb::kwargs& kwargs) -> Any {
    return nb::cast(array_or_only(self, std::nullopt)).attr(method)(*args, **kwargs);
  };
}

Any cuda_interface_of(FrameHandle& self) {
  if (self.frame.array_count() != 1) throw nb::attribute_error("the frame has several arrays");
  const Array only = array_or_only(self, std::nullopt);
  nb::object interface = export_cuda_array(only);
  self.exported = only;
  return interface;
}

/// The consumer holds the array, and so the frame may be released.
int export_only_array(PyObject* frame, Py_buffer* buffer, int flags) noexcept {
  buffer->obj = nullptr;
  const auto only = nb::steal(PyObject_CallMethod(frame, "array", nullptr));
  return only.is_valid() ? PyObject_GetBuffer(only.ptr(), buffer, flags) : -1;
}

}  // namespace

void bind_frames(nb::module_& module) {
  static std::array<PyType_Slot, 2> slots = {
      {{Py_bf_getbuffer, reinterpret_cast<void*>(&export_only_array)}}};
  nb::class_<FrameHandle>(
      module, "Frame", nb::type_slots(slots.data()),
      "A received frame, which is read-only. Its slot goes back when it and every "
      "array over it are gone, and the work queued on them has run.")
      .def("array", &array_or_only, "name"_a = nb::none(),
           "The array of that name, or the only one.")
      .def("__getitem__", &FrameHandle::array, "name"_a)
      .def(
          "__contains__",
          [](const FrameHandle& self, std::string_view name) { return self.frame.has_array(name); },
          "name"_a)
      .def_prop_ro("array_names", &array_names)
      .def_prop_ro(
          "sequence", [](const FrameHandle& self) { return self.frame.sequence(); },
          "Counts from 0 for each sender. A gap is frames that were dropped.")
      .def_prop_ro("capture_ns", [](const FrameHandle& self) { return self.frame.capture_ns(); })
      .def_prop_ro("publish_ns", [](const FrameHandle& self) { return self.frame.publish_ns(); })
      .def_prop_ro("location", [](const FrameHandle& self) { return self.frame.location(); })
      .def_prop_ro(
          "metadata_name", [](const FrameHandle& self) { return self.frame.metadata_name(); },
          "The name of the C++ struct that it carries. Empty for a map.")
      .def(
          "metadata_map",
          [](const FrameHandle& self) { return from_metadata(self.frame.metadata_map()); },
          "Its metadata. Raises `InvalidArgument` if that is a C++ struct.")
      .def(
          "release", [](FrameHandle& self) { self.frame.release(); },
          "Lets go now. Arrays that were taken from it stay valid, and hold the slot.")
      .def(
          "__enter__", [](FrameHandle& self) -> FrameHandle& { return self; },
          nb::rv_policy::reference)
      .def("__exit__", [](FrameHandle& self, const nb::args& /*error*/) { self.frame.release(); })
      .def("_as_buffer", [](const FrameHandle& self) { return array_or_only(self, std::nullopt); })
      .def_prop_ro("__cuda_array_interface__", &cuda_interface_of)
      .def("__array__", forward_to_array("__array__"))
      .def("__dlpack__", forward_to_array("__dlpack__"))
      .def("__dlpack_device__", forward_to_array("__dlpack_device__"));
}

}  // namespace cistern::python
