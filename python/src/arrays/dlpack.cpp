#include "arrays/dlpack.hpp"

namespace cistern::python::dlpack {

const Exchange* Exchange::of(nb::handle type) {
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  constexpr const char* kName = "dlpack_exchange_api";
  if (PyCapsule_IsValid(capsule.ptr(), kName) == 0) return nullptr;
  const auto* found = static_cast<const Exchange*>(PyCapsule_GetPointer(capsule.ptr(), kName));
  return found->version.major == 1 ? found : nullptr;
}

QueuePtr Exchange::current_queue(Device gpu) const {
  void* stream = nullptr;
  if (current_stream(DeviceType::Cuda, gpu.index(), &stream) != 0) throw nb::python_error();
  return foreign_queue(gpu, reinterpret_cast<std::uintptr_t>(stream));
}

Type type_of(DType dtype) {
  const auto bits = static_cast<std::uint8_t>(8 * size_bytes(dtype));
  if (dtype <= DType::Int64) return {TypeCode::Int, bits};
  if (dtype <= DType::UInt64) return {TypeCode::UInt, bits};
  if (dtype <= DType::Float16) return {TypeCode::Float, bits};
  return {dtype == DType::BFloat16 ? TypeCode::BFloat : TypeCode::Complex, bits};
}

Place to_place(nb::handle pair) {
  const nb::object type = pair[0];  // A number, or any library's enum.
  return {static_cast<DeviceType>(nb::cast<int>(nb::int_(nb::getattr(type, "value", type)))),
          nb::cast<int>(nb::int_(pair[1]))};
}

Place place_of(const Location& location) {
  // Pinned memory is plain host memory here, since not every library knows a type for it.
  if (location.reachable_from(Device::cpu())) return {DeviceType::Cpu, 0};
  const bool cuda = location.device.kind() == DeviceKind::Cuda;
  return {cuda ? DeviceType::Cuda : DeviceType::Vulkan, location.device.index()};
}

}  // namespace cistern::python::dlpack
