#include "arrays/dlpack.hpp"
#include "arrays/foreign.hpp"

namespace cistern::python {

Array import_cuda_array(nb::handle object, nb::handle interface) {
  const nb::object get = interface.attr("get");
  if (!get("mask").is_none()) throw InvalidArgument("array: it has a mask; fill it in first");
  const nb::object address = interface["data"][0];
  const Device gpu = Device::cuda(nb::cast<int>(support("gpu_of_address")(address)));
  Foreign foreign = {.data = PyLong_AsVoidPtr(address.ptr()),
                     .location = gpu,
                     .type = to_element_type(support("interface_dtype")(interface)),
                     .extents = nb::cast<std::vector<std::int64_t>>(interface["shape"]),
                     .writable = !nb::cast<bool>(nb::bool_(interface["data"][1])),
                     .owner = keep(nb::borrow(object))};
  if (const nb::object strides = get("strides"); !strides.is_none()) {
    foreign.strides_bytes = nb::cast<std::vector<std::int64_t>>(strides);
    if (foreign.strides_bytes.size() != foreign.extents.size()) {
      throw InvalidArgument("array: its interface has ", foreign.extents.size(), " extents and ",
                            foreign.strides_bytes.size(), " strides");
    }
  }
  Array array = std::move(foreign).to_array();
  // Before version 3 there was no such key, and producers worked on the default stream.
  const nb::object stream = get("stream", 1);
  if (!stream.is_none()) array.share_with(foreign_queue(gpu, nb::cast<std::uintptr_t>(stream)));
  return array;
}

nb::object export_cuda_array(const Array& array) {
  const Device gpu = array.device();
  if (gpu.kind() != DeviceKind::Cuda) {
    throw nb::attribute_error(
        text_of("the buffer is in ", array.location(), ", not CUDA's").c_str());
  }
  // PyTorch ignores the key "stream", so the host waits. Nor does a consumer say where it will use
  // the memory, so every stream that it is likely to is a guest.
  array.await();
  array.share_with(foreign_queue(gpu, 0));
  if (const QueuePtr cupy = current_cupy_queue(gpu)) array.share_with(cupy);
  if (const nb::object torch = support("torch_stream")(gpu.index()); !torch.is_none()) {
    array.share_with(to_queue(torch, gpu));
  }
  return support("cuda_array_interface")(array);
}

}  // namespace cistern::python
