#pragma once

#include <cstdint>
#include <optional>

#include "arrays/array.hpp"

// The binary layout of DLPack 1.x, and what it calls Cistern's types.

namespace cistern::python::dlpack {

enum class DeviceType : std::int32_t {
  Cpu = 1,
  Cuda = 2,
  CudaHost = 3,
  Vulkan = 7,
  CudaManaged = 13
};
enum class TypeCode : std::uint8_t {
  Int = 0,
  UInt = 1,
  Float = 2,
  BFloat = 4,
  Complex = 5,
  Bool = 6
};

inline constexpr std::uint64_t kReadOnly = 1;
inline constexpr std::uint64_t kCopied = 2;

struct Version {
  std::uint32_t major = 1;
  std::uint32_t minor = 0;
};

struct Place {
  DeviceType type;
  std::int32_t index;
};

struct Type {
  TypeCode code;
  std::uint8_t bits;
  std::uint16_t lanes = 1;

  friend bool operator==(const Type&, const Type&) = default;
};

struct Tensor {
  void* data;
  Place place;
  std::int32_t rank;
  Type type;
  std::int64_t* extents;
  std::int64_t* strides;  ///< In elements. Null for a dense array.
  std::uint64_t offset_bytes;
};

struct LegacyTensor {
  static constexpr const char* kCapsule = "dltensor";
  static constexpr const char* kUsedCapsule = "used_dltensor";

  Tensor tensor;
  void* context;
  void (*deleter)(LegacyTensor*);
};

struct VersionedTensor {
  static constexpr const char* kCapsule = "dltensor_versioned";
  static constexpr const char* kUsedCapsule = "used_dltensor_versioned";

  Version version;
  void* context;
  void (*deleter)(VersionedTensor*);
  std::uint64_t flags;
  Tensor tensor;
};

/// The C functions that a library may offer beside `__dlpack__`. They order no streams, and cost a
/// hundredth as much. Each returns 0, or else has set a Python error.
struct Exchange {
  Version version;
  const void* older;
  const void* allocate;
  int (*to_tensor)(void* object, VersionedTensor** tensor);
  int (*to_object)(VersionedTensor* tensor, void** object);
  const void* borrow;
  int (*current_stream)(DeviceType type, std::int32_t index, void** stream);

  /// Null if that class has none of version 1.
  static const Exchange* of(nb::handle type);

  /// The stream that the library's calls on `gpu` go to now.
  QueuePtr current_queue(Device gpu) const;
};

Type type_of(DType dtype);
Place place_of(const Location& location);

/// From what `__dlpack_device__` gives.
Place to_place(nb::handle pair);

/// Takes over what `object` exports, after the work that the library has queued on it.
Array import_array(nb::handle object);

/// `__dlpack__`.
Any export_capsule(const Array& array, nb::handle stream, nb::handle max_version,
                   nb::handle dl_device, std::optional<bool> copy);

/// An array over the same memory, of the library that the class `like` belongs to, and ready for
/// its current stream. It is NumPy's, or the `Buffer`, if that library has none for the device.
nb::object export_like(const Array& array, nb::handle like);

}  // namespace cistern::python::dlpack
