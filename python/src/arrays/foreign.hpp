#pragma once

#include <cstdint>
#include <vector>

#include "arrays/array.hpp"

namespace cistern::python {

/// Another library's array, as any of the protocols tells of it.
struct Foreign {
  /// Throws `InvalidArgument` for strides that a `Shape` cannot hold.
  Array to_array() &&;

  void* data = nullptr;
  Location location;
  ElementType type = DType::UInt8;
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides_bytes;  ///< Empty for a dense array.
  bool writable = false;
  Keepsake owner;
};

/// By the buffer protocol. Nothing if the object does not offer this array that way.
std::optional<Array> import_host_buffer(nb::handle object);

/// By `__cuda_array_interface__`, whose value `interface` is.
Array import_cuda_array(nb::handle object, nb::handle interface);

/// The two slots of the buffer protocol.
int export_host_buffer(PyObject* object, Py_buffer* buffer, int flags) noexcept;
void release_host_buffer(PyObject* object, Py_buffer* buffer) noexcept;

/// `__cuda_array_interface__`.
nb::object export_cuda_array(const Array& array);

}  // namespace cistern::python
