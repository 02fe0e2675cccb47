#include <array>

#include "arrays/copies.hpp"
#include "arrays/dlpack.hpp"
#include "arrays/exports.hpp"
#include "core/devices.hpp"

namespace cistern::python::dlpack {
namespace {

/// All that a consumer holds. It may let go on any thread.
template <class Managed>
struct Export {
  static Managed* make(const Array& array) {
    if (!array.view.type().dtype()) {
      throw nb::buffer_error("DLPack has no records; take one `field`, or `reinterpret` them");
    }
    const Shape& shape = array.shape();
    auto* self = new Export{Exported(array)};
    std::ranges::copy(shape.extents(), self->extents.begin());
    std::ranges::copy(shape.strides(), self->strides.begin());
    self->managed.tensor = {.data = const_cast<std::byte*>(array.view.bytes().data()),
                            .place = place_of(array.location()),
                            .rank = static_cast<std::int32_t>(shape.rank()),
                            .type = type_of(*array.view.type().dtype()),
                            .extents = self->extents.data(),
                            .strides = self->strides.data()};
    self->managed.context = self;
    self->managed.deleter = [](Managed* last) { delete static_cast<Export*>(last->context); };
    if constexpr (std::is_same_v<Managed, VersionedTensor>) {
      // No GPU library keeps to the flag, and CuPy refuses an array that has it.
      const bool on_host = self->managed.tensor.place.type == DeviceType::Cpu;
      self->managed.flags = !array.writable && on_host ? kReadOnly : 0;
    }
    return &self->managed;
  }

  static nb::object capsule(Managed* managed) {
    return nb::steal(PyCapsule_New(managed, Managed::kCapsule, [](PyObject* last) {
      if (PyCapsule_IsValid(last, Managed::kCapsule) == 0) return;  // A consumer has taken it.
      auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(last, Managed::kCapsule));
      unused->deleter(unused);
    }));
  }

  Exported array;
  std::array<std::int64_t, Shape::kMaxRank> extents{};
  std::array<std::int64_t, Shape::kMaxRank> strides{};
  Managed managed{};
};

void order_for_consumer(const Array& array, nb::handle stream) {
  const DeviceType type = place_of(array.location()).type;
  if (type == DeviceType::Vulkan) {
    throw nb::buffer_error(
        "the memory is Vulkan's and has no address; `copy` it to the host or to CUDA");
  }
  if (type == DeviceType::Cpu) return array.await();
  constexpr std::int64_t kUnordered = -1;
  const std::int64_t handle = stream.is_none() ? 0 : nb::cast<std::int64_t>(stream);
  if (handle < kUnordered) throw InvalidArgument("__dlpack__: ", handle, " is not a CUDA stream");
  if (handle == kUnordered) return static_cast<void>(array.usable());
  current_cupy_queue(array.device());  // If it is CuPy's, this keeps it from being destroyed.
  array.share_with(foreign_queue(array.device(), handle));
}

/// The array itself, or a copy if the consumer wants that or another device.
Array as_wanted(const Array& array, nb::handle dl_device, std::optional<bool> copy) {
  Location location = array.device();
  if (!dl_device.is_none()) {
    const Place own = place_of(array.location());
    const auto [type, index] = to_place(dl_device);
    if (type != own.type || index != own.index) {
      if (copy == false || (type != DeviceType::Cpu && type != DeviceType::Cuda)) {
        throw nb::buffer_error(
            text_of("the memory is ", array.location(), ", and not on that device").c_str());
      }
      location = type == DeviceType::Cpu ? Device::cpu() : Device::cuda(index);
      copy = true;
    }
  }
  if (location.device.kind() == DeviceKind::Vulkan) location = Location::host();
  return copy == true ? copy_to(array, default_pool(location), nb::none()) : array;
}

}  // namespace

Any export_capsule(const Array& array, nb::handle stream, nb::handle max_version,
                   nb::handle dl_device, std::optional<bool> copy) {
  const Array given = as_wanted(array, dl_device, copy);
  order_for_consumer(given, stream);
  // The older form cannot say "read-only". JAX asks for it, and never writes.
  if (max_version.is_none() || nb::cast<int>(max_version[0]) < 1) {
    return Export<LegacyTensor>::capsule(Export<LegacyTensor>::make(given));
  }
  VersionedTensor* managed = Export<VersionedTensor>::make(given);
  if (given.history != array.history) managed->flags |= kCopied;
  return Export<VersionedTensor>::capsule(managed);
}

nb::object export_like(const Array& array, nb::handle like) {
  const Exchange* library = Exchange::of(like);
  if (library == nullptr) return support("array_like")(array, like);
  if (array.device().kind() == DeviceKind::Cuda) {
    array.share_with(library->current_queue(array.device()));
  } else {
    order_for_consumer(array, nb::none());
  }
  void* object = nullptr;
  if (library->to_object(Export<VersionedTensor>::make(array), &object) != 0) {
    throw nb::python_error();
  }
  return nb::steal(static_cast<PyObject*>(object));
}

}  // namespace cistern::python::dlpack
