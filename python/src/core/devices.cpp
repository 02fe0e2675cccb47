#include "core/devices.hpp"

#include "cistern/core/counters.hpp"
#include "core/gil.hpp"

namespace cistern::python {
namespace {

constexpr const char* kEqualSignature = "def __eq__(self, other: object, /) -> bool";

template <class T>
bool equal(const T& a, const T& b) {
  return a == b;
}

void bind_device(nb::module_& module) {
  nb::enum_<DeviceKind>(module, "DeviceKind", "The API that drives a device.")
      .value("Cpu", DeviceKind::Cpu)
      .value("Cuda", DeviceKind::Cuda)
      .value("Vulkan", DeviceKind::Vulkan);

  using P = DeviceProperties;
  result_class<P>(module, "DeviceProperties",
                  "What does not change about a device. What is not known is zero or empty.")
      .def_ro("model", &P::model)
      .def_prop_ro("uuid", [](const P& self) { return text_of(self.uuid); })
      .def_prop_ro("driver_uuid", [](const P& self) { return text_of(self.driver_uuid); })
      .def_ro("driver_version", &P::driver_version)
      .def_ro("api_version", &P::api_version)
      .def_ro("pci_address", &P::pci_address)
      .def_ro("memory_bytes", &P::memory_bytes)
      .def_ro("processors", &P::processors)
      .def_ro("compute_capability", &P::compute_capability)
      .def_ro("integrated", &P::integrated)
      .def_ro("emulated", &P::emulated);

  nb::class_<Device>(module, "Device", "The CPU or one GPU, which is present.")
      .def(
          "__init__",
          [](Device* self, const DeviceLike& name) { new (self) Device(to_device(name)); },
          "name"_a, R"(From "auto", "cpu", "cuda", "cuda:N", "vulkan" or "vulkan:N".)")
      .def_static("cpu", &Device::cpu, "The host's processors.")
      .def_static("cuda", &Device::cuda, "index"_a = 0, NoGil(),
                  "Raises `GpuDeviceNotFound` if absent.")
      .def_static("vulkan", &Device::vulkan, "index"_a = 0, NoGil(),
                  "Raises `GpuDeviceNotFound` if absent.")
      .def_static("best", &Device::best, NoGil(), "The first CUDA GPU, or else the CPU.")
      .def_static("parse", &Device::parse, "text"_a, NoGil(), "The same as `Device(text)`.")
      .def_static(
          "all",
          [](std::optional<DeviceKind> kind) { return kind ? Device::all(*kind) : Device::all(); },
          "kind"_a = nb::none(), NoGil(), "The devices of one kind, or of all.")
      .def_prop_ro("kind", &Device::kind)
      .def_prop_ro("index", &Device::index)
      .def_prop_ro("is_cpu", &Device::is_cpu)
      .def_prop_ro("name", &Device::name, R"(Such as "cuda:0", which PyTorch reads too.)")
      .def("properties", &Device::properties, NoGil(), "Its model, memory and driver.")
      .def("available_bytes", &Device::available_bytes, NoGil(),
           "The memory that could be allocated now.")
      .def("__eq__", &equal<Device>, nb::is_operator(), nb::sig(kEqualSignature))
      .def("__hash__", [](Device self) { return self.index() * 4 + static_cast<int>(self.kind()); })
      .def("__reduce__",
           [](nb::handle self) {
             return nb::make_tuple(self.type(), nb::make_tuple(nb::str(self)));
           })
      .def("__str__", &Device::name)
      .def("__repr__", [](Device self) { return text_of("Device('", self, "')"); });
}

void bind_location(nb::module_& module) {
  nb::enum_<HugePages>(module, "HugePages", "Whether host memory gets huge pages.")
      .value("No", HugePages::No)
      .value("Preferred", HugePages::Preferred)
      .value("Required", HugePages::Required);
  nb::enum_<HostAccess>(module, "HostAccess", "Whether the host can use Vulkan memory in place.")
      .value("No", HostAccess::None)
      .value("Visible", HostAccess::Visible)
      .value("Cached", HostAccess::Cached);

  result_class<Location>(module, "Location",
                         "Where memory lives: a device, and properties that combine.")
      .def(
          "__init__",
          [](Location* self, const DeviceLike& device, bool shareable, bool pinned,
             HugePages huge_pages, HostAccess host_access, std::optional<int> numa_node) {
            Location& made = *new (self) Location(to_device(device));
            made.shareable = shareable;
            made.pinned = pinned;
            made.huge_pages = huge_pages;
            made.host_access = host_access;
            made.numa_node = numa_node;
          },
          "device"_a = "cpu", nb::kw_only(), "shareable"_a = false, "pinned"_a = false,
          "huge_pages"_a = HugePages::No, "host_access"_a = HostAccess::None,
          "numa_node"_a = nb::none())
      .def_static("host", &Location::host, "Plain host memory.")
      .def_static("pinned_host", &Location::pinned_host, "Host memory that every CUDA GPU reaches.")
      .def_static(
          "staging_for",
          [](const DeviceLike& device) { return Location::staging_for(to_device(device)); },
          "device"_a, "Memory that both the host and `device` reach.")
      .def_prop_ro("device", [](const Location& self) { return self.device; })
      .def_ro("shareable", &Location::shareable)
      .def_ro("pinned", &Location::pinned)
      .def_ro("huge_pages", &Location::huge_pages)
      .def_ro("host_access", &Location::host_access)
      .def_ro("numa_node", &Location::numa_node)
      .def(
          "reachable_from",
          [](const Location& self, const DeviceLike& device) {
            return self.reachable_from(to_device(device));
          },
          "device"_a, "Whether work on `device` can use the memory in place.")
      .def("__eq__", &equal<Location>, nb::is_operator(), nb::sig(kEqualSignature))
      .def("__hash__", [](const Location& self) { return std::hash<std::string>()(text_of(self)); })
      .def("__str__", [](const Location& self) { return text_of(self); });
}

void bind_counters(nb::module_& module) {
  result_class<Counters>(module, "Counters",
                         "What Cistern has asked of its backends. Subtract two readings.")
      .def_ro("bytes_uploaded", &Counters::bytes_uploaded)
      .def_ro("bytes_downloaded", &Counters::bytes_downloaded)
      .def_ro("uploads", &Counters::uploads)
      .def_ro("downloads", &Counters::downloads)
      .def_ro("driver_allocations", &Counters::driver_allocations)
      .def_ro("host_waits", &Counters::host_waits)
      .def(
          "__sub__", [](const Counters& later, const Counters& earlier) { return later - earlier; },
          nb::is_operator())
      .def("__eq__", &equal<Counters>, nb::is_operator(), nb::sig(kEqualSignature));
  module.def("counters", &counters, "The totals of all threads and devices of this process.");
}

}  // namespace

Device to_device(nb::handle device) {
  if (nb::isinstance<Device>(device)) return nb::cast<Device>(device);
  const auto name = nb::cast<std::string>(
      nb::isinstance<nb::str>(device) ? nb::borrow(device) : support("device_name")(device));
  return without_gil([&] { return Device::parse(name); });
}

Location to_location(nb::handle location) {
  return nb::isinstance<Location>(location) ? nb::cast<Location>(location) : to_device(location);
}

Pool default_pool(const Location& location) {
  static auto* const pools = new std::vector<Pool>;
  const auto known = std::ranges::find(*pools, location, &Pool::location);
  return (known != pools->end() ? *known : pools->emplace_back(location)).share();
}

Pool to_pool(nb::handle pool) {
  return nb::isinstance<Pool>(pool) ? nb::cast<const Pool&>(pool).share() : Pool(to_location(pool));
}

void bind_devices(nb::module_& module) {
  bind_device(module);
  bind_location(module);
  bind_counters(module);
}

}  // namespace cistern::python
