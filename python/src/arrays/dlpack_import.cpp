#include "arrays/dlpack.hpp"
#include "arrays/foreign.hpp"

namespace cistern::python::dlpack {
namespace {

DType dtype_of(const Type& type) {
  for (auto dtype = DType::Int8; dtype <= DType::Complex128;
       dtype = static_cast<DType>(static_cast<int>(dtype) + 1)) {
    if (type_of(dtype) == type) return dtype;
  }
  throw InvalidArgument("array: its elements are ",
                        type.code == TypeCode::Bool ? "bools" : "of a type",
                        " that Cistern does not have; convert it, or view it as uint8");
}

Location location_of(const Place& place) {
  switch (place.type) {
    case DeviceType::Cpu: return Location::host();
    case DeviceType::CudaHost: return Location::pinned_host();
    case DeviceType::Cuda:
    case DeviceType::CudaManaged: return Device::cuda(place.index);
    default:
      throw InvalidArgument("array: it is on a device of DLPack's type ",
                            static_cast<int>(place.type), "; move it to the host or to a CUDA GPU");
  }
}

template <class Managed>
Array take(Managed* managed) {
  Foreign foreign = {.owner = keep_until(managed, [](void* last) {
                       auto* self = static_cast<Managed*>(last);
                       if (self->deleter != nullptr) self->deleter(self);
                     })};
  foreign.writable = true;
  if constexpr (std::is_same_v<Managed, VersionedTensor>) {
    if (managed->version.major != 1) {
      throw InvalidArgument("array: it speaks DLPack ", managed->version.major, ", and Cistern 1");
    }
    // A write to a copy would be lost.
    foreign.writable = (managed->flags & (kReadOnly | kCopied)) == 0;
  }
  const Tensor& tensor = managed->tensor;
  foreign.data = static_cast<std::byte*>(tensor.data) + tensor.offset_bytes;
  foreign.location = location_of(tensor.place);
  foreign.type = dtype_of(tensor.type);
  foreign.extents.assign(tensor.extents, tensor.extents + tensor.rank);
  for (int axis = 0; tensor.strides != nullptr && axis < tensor.rank; ++axis) {
    foreign.strides_bytes.push_back(tensor.strides[axis] * (tensor.type.bits / 8));
  }
  return std::move(foreign).to_array();
}

template <class Managed>
std::optional<Array> open(nb::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), Managed::kCapsule) == 0) return std::nullopt;
  auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::kCapsule));
  PyCapsule_SetName(capsule.ptr(), Managed::kUsedCapsule);
  return take(managed);
}

Array import_directly(nb::handle object, const Exchange& library) {
  // PyTorch conjugates and negates lazily, and DLPack has no word for that.
  for (const char* pending : {"is_conj", "is_neg"}) {
    const nb::object asks = nb::getattr(object, pending, nb::none());
    if (!asks.is_none() && nb::cast<bool>(asks())) {
      throw InvalidArgument("array: the tensor ", pending, "(); call resolve_", pending + 3,
                            "() first");
    }
  }
  VersionedTensor* managed = nullptr;
  if (library.to_tensor(object.ptr(), &managed) != 0) throw nb::python_error();
  Array array = take(managed);
  if (!array.device().is_cpu()) array.share_with(library.current_queue(array.device()));
  return array;
}

bool comes_from(nb::handle object, std::string_view package) {
  return nb::cast<std::string>(object.type().attr("__module__")).starts_with(package);
}

}  // namespace

Array import_array(nb::handle object) {
  if (const Exchange* library = Exchange::of(object.type()))
    return import_directly(object, *library);

  const Device device = location_of(to_place(object.attr("__dlpack_device__")())).device;
  // The producer makes this stream wait for it. If it is not the producer's own, later work
  // follows its mark.
  const QueuePtr home =
      !device.is_cpu() && comes_from(object, "cupy") ? current_cupy_queue(device) : nullptr;
  const QueuePtr arrival = device.is_cpu() || home ? home : spare_queue(device);
  const nb::object capsule =
      support("dlpack_capsule")(object, arrival ? nb::cast(handle_of(*arrival)) : nb::none());
  std::optional<Array> array = open<VersionedTensor>(capsule);
  if (!array) array = open<LegacyTensor>(capsule);
  if (!array) throw_wrong_type("__dlpack__ to give an unused DLPack capsule", capsule);

  if (comes_from(object, "jax")) array->writable = false;
  if (home) {
    array->share_with(home);
  } else if (arrival) {
    array->history->write = {arrival->ref(), arrival->ref().mark()};
  }
  return *array;
}

}  // namespace cistern::python::dlpack
