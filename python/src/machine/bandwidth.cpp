#include <nanobind/stl/map.h>

#include "cistern/bandwidth/benchmark.hpp"
#include "core/devices.hpp"
#include "core/gil.hpp"

namespace cistern::python {
namespace {

using namespace bandwidth;
using Meter = Guarded<std::unique_ptr<Benchmark>>;

/// Measures without the GIL. Ctrl-C ends the sample's run in every rank, and is raised in this one.
template <class Measure>
auto measure(const Meter& self, RunOptions options, const Measure& call) {
  const auto mine = self.turn->take();
  std::optional<nb::python_error> interruption;
  options.on_sample = [&](int /*sample*/) {
    with_gil([&] {
      if (PyErr_CheckSignals() != 0) interruption.emplace();
    });
    if (interruption) throw Error("run: it was interrupted");
  };
  try {
    return without_gil([&] { return call(**self.object, options); });
  } catch (const Error&) {
    if (interruption) throw std::move(*interruption);
    throw;
  }
}

void bind_memory(nb::module_& module) {
  nb::enum_<MemoryKind>(module, "MemoryKind", "The kinds of memory that can be measured.")
      .value("Host", MemoryKind::Host)
      .value("HugePages", MemoryKind::HugePages)
      .value("Pinned", MemoryKind::Pinned)
      .value("Device", MemoryKind::Device)
      .value("Egm", MemoryKind::Egm)
      .value("Multicast", MemoryKind::Multicast)
      .value("Vulkan", MemoryKind::Vulkan)
      .value("VulkanHost", MemoryKind::VulkanHost);

  result_class<Endpoint>(module, "Endpoint", "A rank's CPU or one of its GPUs.")
      .def_ro("rank", &Endpoint::rank)
      .def_ro("host", &Endpoint::host)
      .def_ro("node", &Endpoint::node)
      .def_ro("rack", &Endpoint::rack)
      .def_ro("kind", &Endpoint::kind)
      .def_ro("index", &Endpoint::index)
      .def_ro("model", &Endpoint::model)
      .def_prop_ro("uuid", [](const Endpoint& self) { return text_of(self.uuid); })
      .def_ro("pci_address", &Endpoint::pci_address)
      .def_ro("numa_nodes", &Endpoint::numa_nodes)
      .def_ro("pcie_generation", &Endpoint::pcie_generation)
      .def_ro("link_width", &Endpoint::link_width)
      .def_ro("max_link_width", &Endpoint::max_link_width)
      .def_ro("nvlinks", &Endpoint::nvlinks)
      .def_ro("host_link_bytes_per_second", &Endpoint::host_link_bytes_per_second)
      .def_ro("memory_bytes_per_second", &Endpoint::memory_bytes_per_second);

  result_class<Place>(module, "Place", "Where to allocate.")
      .def(nb::init<int, MemoryKind, std::optional<int>, std::optional<int>, bool>(), "rank"_a = 0,
           "kind"_a = MemoryKind::Host, nb::kw_only(), "device"_a = nb::none(),
           "numa_node"_a = nb::none(), "shared"_a = true)
      .def_ro("rank", &Place::rank)
      .def_ro("kind", &Place::kind)
      .def_ro("device", &Place::device)
      .def_ro("numa_node", &Place::numa_node)
      .def_ro("shared", &Place::shared);

  result_class<Region>(module, "Region", "Memory that one rank owns and every rank can name.")
      .def_prop_ro("owner", &Region::owner)
      .def_prop_ro("size_bytes", &Region::size_bytes)
      .def_prop_ro("place", &Region::place)
      .def_prop_ro("endpoint", &Region::endpoint);
}

void bind_measurements(nb::module_& module) {
  nb::enum_<Direction>(module, "Direction",
                       "Whether the source's side runs a copy, or the destination's.")
      .value("Write", Direction::Write)
      .value("Read", Direction::Read);
  nb::enum_<CopyType>(module, "CopyType",
                      "A copy engine or one thread; or a kernel or a team of threads.")
      .value("Engine", CopyType::Engine)
      .value("Kernel", CopyType::Kernel);
  nb::enum_<Route>(module, "Route", "How the side that ran a copy reached the other's memory.")
      .value("Local", Route::Local)
      .value("Handle", Route::Handle)
      .value("Fabric", Route::Fabric)
      .value("Multicast", Route::Multicast)
      .value("Mpi", Route::Mpi);

  nb::class_<Copy>(module, "Copy", "A copy between two regions of one size.")
      .def(nb::init<Region, Region, Direction, CopyType, bool>(), nb::kw_only(), "destination"_a,
           "source"_a, "direction"_a = Direction::Write, "type"_a = CopyType::Engine,
           "through_mpi"_a = false);

  result_class<Measurement>(module, "Measurement",
                            "The median bandwidth of a copy. Check `verified`.")
      .def_ro("bytes_per_second", &Measurement::bytes_per_second)
      .def_ro("samples", &Measurement::samples)
      .def_ro("peak_bytes_per_second", &Measurement::peak_bytes_per_second)
      .def_ro("runner", &Measurement::runner)
      .def_ro("route", &Measurement::route)
      .def_ro("threads", &Measurement::threads)
      .def_ro("fault", &Measurement::fault)
      .def_prop_ro("verified", &Measurement::verified);
  result_class<Latency>(module, "Latency", "The median time of a load that depends on the last.")
      .def_ro("seconds", &Latency::seconds)
      .def_ro("samples", &Latency::samples)
      .def_ro("runner", &Latency::runner)
      .def_ro("route", &Latency::route)
      .def_ro("fault", &Latency::fault)
      .def_prop_ro("verified", &Latency::verified);
}

void make_meter(Meter* self, const std::optional<Cluster>& cluster, const DeviceLike& device,
                const std::optional<std::map<std::string, std::vector<int>>>& racks) {
  BenchmarkOptions options;
  if (!device.is_none()) options.device = to_device(device);
  if (racks) options.racks = *racks;
  new (self) Meter(without_gil(
      [&] { return std::make_unique<Benchmark>(cluster ? *cluster : Cluster::world(), options); }));
}

std::vector<Measurement> run_copies(const Meter& self, const std::vector<Copy>& copies, int samples,
                                    int passes, double sample_time, int threads, bool latch,
                                    double latch_timeout) {
  using Seconds = std::chrono::duration<double>;
  return measure(self,
                 {samples, passes, Seconds(sample_time), threads, latch, Seconds(latch_timeout)},
                 [&](Benchmark& benchmark, const RunOptions& options) {
                   return benchmark.run(copies, options);
                 });
}

}  // namespace

void bind_bandwidth(nb::module_& module) {
  nb::module_ part = module.def_submodule("measuring", "Use the names in `cistern.bandwidth`.");
  bind_memory(part);
  bind_measurements(part);
  const RunOptions usual;
  nb::class_<Meter>(
      part, "Benchmark",
      "Measures copies between the memories of a cluster's ranks. Every rank makes the same calls.")
      .def("__init__", &make_meter, "cluster"_a = nb::none(), nb::kw_only(),
           "device"_a = nb::none(), "racks"_a = nb::none())
      .def_prop_ro("endpoints", [](const Meter& self) { return (*self.object)->endpoints(); })
      .def(
          "allocate",
          [](const Meter& self, const Place& place, std::size_t size_bytes) {
            const auto mine = self.turn->take();
            return without_gil([&] { return (*self.object)->allocate(place, size_bytes); });
          },
          "place"_a, "size_bytes"_a, "Memory to measure with, which each run overwrites.")
      .def("run", &run_copies, "copies"_a, nb::kw_only(), "samples"_a = usual.samples,
           "passes"_a = usual.passes, "sample_time"_a = usual.sample_time.count(),
           "threads"_a = usual.threads, "latch"_a = usual.latch,
           "latch_timeout"_a = usual.latch_timeout.count(),
           "Runs the copies at the same instant, and gives their results in order. Times are "
           "seconds.")
      .def(
          "latency",
          [](const Meter& self, const Region& memory, const Place& reader, int samples) {
            return measure(self, {.samples = samples},
                           [&](Benchmark& benchmark, const RunOptions& options) {
                             return benchmark.latency(memory, reader, options);
                           });
          },
          "memory"_a, "reader"_a, nb::kw_only(), "samples"_a = usual.samples,
          "Has the CPU or the GPU of `reader` follow a chain through `memory`.");
}

}  // namespace cistern::python
