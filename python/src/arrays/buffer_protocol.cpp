#include <array>

#include "arrays/exports.hpp"
#include "arrays/foreign.hpp"

namespace cistern::python {
namespace {

/// The codes of Python's `struct`, in the order of `DType`. It has none for bfloat16.
constexpr std::array<std::string_view, 14> kFormats = {"b", "h", "i", "q", "B", "H",  "I",
                                                       "Q", "f", "d", "e", "",  "Zf", "Zd"};

std::string_view format_of(DType dtype) {
  const std::string_view format = kFormats.at(static_cast<std::size_t>(dtype));
  if (format.empty()) throw nb::buffer_error("the buffer protocol has no bfloat16; use DLPack");
  return format;
}

std::string format_of(const ElementType& type) {
  if (type.dtype()) return std::string(format_of(*type.dtype()));
  std::vector<Field> fields(type.fields().begin(), type.fields().end());
  std::ranges::sort(fields, {}, &Field::offset_bytes);
  std::string format;
  std::size_t end = 0;
  const auto pad_to = [&](std::size_t offset) {
    if (offset > end) format += text_of(offset - end, "x");
  };
  for (const Field& field : fields) {
    if (field.offset_bytes < end || field.name.find(':') != std::string::npos) {
      throw nb::buffer_error(
          "the record's fields overlap, or a name has a colon; take one `field`");
    }
    pad_to(field.offset_bytes);
    format += text_of(format_of(field.dtype), ":", field.name, ":");
    end = field.offset_bytes + size_bytes(field.dtype);
  }
  pad_to(type.size_bytes());
  return fields.empty() ? format : "T{=" + format + "}";
}

ElementType element_type_of(const Py_buffer& buffer) {
  std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  if (sizeof(long) == 8 && (format == "l" || format == "L")) format = format == "l" ? "q" : "Q";
  const auto* const known = std::ranges::find(kFormats, format);
  if (!format.empty() && known != kFormats.end())
    return static_cast<DType>(known - kFormats.begin());
  return to_element_type(
      nb::module_::import_("numpy").attr("asarray")(nb::handle(buffer.obj)).attr("dtype"));
}

/// What a `Py_buffer` points to.
struct Description {
  Exported array;
  std::string format;
  std::array<Py_ssize_t, Shape::kMaxRank> extents{};
  std::array<Py_ssize_t, Shape::kMaxRank> strides{};
};

bool has_order_for(const Py_buffer& buffer, int flags) {
  const auto asks = [flags](int wish) { return (flags & wish) == wish; };
  if (!asks(PyBUF_STRIDES) || asks(PyBUF_C_CONTIGUOUS))
    return PyBuffer_IsContiguous(&buffer, 'C') != 0;
  if (asks(PyBUF_F_CONTIGUOUS)) return PyBuffer_IsContiguous(&buffer, 'F') != 0;
  return !asks(PyBUF_ANY_CONTIGUOUS) || PyBuffer_IsContiguous(&buffer, 'A') != 0;
}

void describe(const Array& array, Py_buffer& buffer, int flags) {
  if (!array.location().reachable_from(Device::cpu())) {
    throw nb::buffer_error(
        text_of("the host cannot read ", array.location(), "; call cistern.download").c_str());
  }
  if ((flags & PyBUF_WRITABLE) != 0 && !array.writable) throw nb::buffer_error("it is read-only");
  const Shape& shape = array.shape();
  const std::size_t element_bytes = array.view.type().size_bytes();
  // A consumer that asks for no format, such as torch.asarray, would guess a type and a shape.
  if ((flags & PyBUF_FORMAT) == 0 &&
      (shape.rank() != 1 || array.view.type().dtype() != DType::UInt8)) {
    throw nb::buffer_error("this consumer takes plain bytes; give it buffer.reinterpret('uint8')");
  }
  std::unique_ptr<Description> description(
      new Description{Exported(array), format_of(array.view.type())});
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    description->extents.at(axis) = static_cast<Py_ssize_t>(shape.extent(axis));
    description->strides.at(axis) = static_cast<Py_ssize_t>(shape.stride(axis) * element_bytes);
  }
  array.await();
  buffer = {.buf = const_cast<std::byte*>(array.view.bytes().data()),
            .len = static_cast<Py_ssize_t>(shape.size() * element_bytes),
            .itemsize = static_cast<Py_ssize_t>(element_bytes),
            .readonly = array.writable ? 0 : 1,
            .ndim = static_cast<int>(shape.rank()),
            .format = (flags & PyBUF_FORMAT) != 0 ? description->format.data() : nullptr,
            .shape = description->extents.data(),
            .strides = description->strides.data()};
  if (!has_order_for(buffer, flags)) throw nb::buffer_error("it is not contiguous; `copy` it");
  if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES) buffer.strides = nullptr;
  if ((flags & PyBUF_ND) == 0) {
    buffer.shape = nullptr;
    buffer.ndim = 1;
  }
  buffer.internal = description.release();
}

}  // namespace

std::optional<Array> import_host_buffer(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) return std::nullopt;
  auto taken = std::make_unique<Py_buffer>();
  if (PyObject_GetBuffer(object.ptr(), taken.get(), PyBUF_RECORDS_RO) != 0) {
    if (PyErr_ExceptionMatches(PyExc_Exception) == 0) throw nb::python_error();
    PyErr_Clear();
    return std::nullopt;
  }
  const Py_buffer& buffer = *taken;
  Foreign foreign = {
      .data = buffer.buf,
      .writable = buffer.readonly == 0,
      .owner = keep_until(taken.release(), [](void* last) {
        PyBuffer_Release(std::unique_ptr<Py_buffer>(static_cast<Py_buffer*>(last)).get());
      })};
  foreign.type = element_type_of(buffer);
  foreign.extents.assign(buffer.shape, buffer.shape + buffer.ndim);
  if (buffer.strides != nullptr)
    foreign.strides_bytes.assign(buffer.strides, buffer.strides + buffer.ndim);
  return std::move(foreign).to_array();
}

int export_host_buffer(PyObject* object, Py_buffer* buffer, int flags) noexcept {
  buffer->obj = nullptr;
  try {
    describe(nb::cast<const Array&>(nb::handle(object)), *buffer, flags);
    buffer->obj = Py_NewRef(object);
    return 0;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_BufferError, error.what());
  }
  return -1;
}

void release_host_buffer(PyObject* /*object*/, Py_buffer* buffer) noexcept {
  delete static_cast<Description*>(buffer->internal);
}

}  // namespace cistern::python
