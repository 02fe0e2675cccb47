#include "arrays/copies.hpp"
#include "core/devices.hpp"

namespace cistern::python {

void bind_pools(nb::module_& module) {
  nb::enum_<Buckets>(module, "Buckets", "The sizes of a pool's blocks.")
      .value("PowersOfTwo", Buckets::PowersOfTwo)
      .value("Eighths", Buckets::Eighths, "Above 1 MiB, eight sizes to a doubling.");

  result_class<PoolStats>(module, "PoolStats", "A pool's figures. Bytes count whole blocks.")
      .def_ro("total_bytes", &PoolStats::total_bytes)
      .def_ro("used_bytes", &PoolStats::used_bytes)
      .def_ro("cached_bytes", &PoolStats::cached_bytes)
      .def_ro("peak_used_bytes", &PoolStats::peak_used_bytes)
      .def_ro("buffers", &PoolStats::buffers)
      .def_ro("upstream_allocations", &PoolStats::upstream_allocations)
      .def_ro("reuses", &PoolStats::reuses);

  nb::class_<Pool>(module, "Pool", "Caches the memory of one location, in stream order.")
      .def(
          "__init__",
          [](Pool* self, const LocationLike& location, std::optional<std::size_t> limit_bytes,
             Buckets buckets, bool checking) {
            new (self) Pool(to_location(location), {.limit_bytes = limit_bytes.value_or(SIZE_MAX),
                                                    .buckets = buckets,
                                                    .checking = checking});
          },
          "location"_a, nb::kw_only(), "limit_bytes"_a = nb::none(),
          "buckets"_a = Buckets::PowersOfTwo, "checking"_a = false,
          "With `checking`, it poisons blocks and finds writes after release.")
      .def(
          "allocate",
          [](Pool& self, const ShapeLike& shape, const DTypeLike& dtype, const StreamLike& stream) {
            return allocate_array(self, to_element_type(dtype), to_shape(shape), stream);
          },
          "shape"_a, "dtype"_a = "uint8", "stream"_a = nb::none(),
          "Uninitialised elements. With a stream, it may reuse a block that work on it still uses.")
      .def("reserve", &Pool::reserve, "size_bytes"_a, "count"_a, NoGil(),
           "Warms the pool for `count` buffers of that size at once.")
      .def("trim", &Pool::trim, "keep_bytes"_a = 0, NoGil(),
           "Gives cached blocks back, until at most `keep_bytes` are cached.")
      .def("staging", &Pool::staging, "The pool to stage this one's transfers in.")
      .def("stats", &Pool::stats, "What it holds now, and what it has done.")
      .def_prop_ro("location", &Pool::location)
      .def_prop_ro("device", &Pool::device)
      .def("__repr__",
           [](const Pool& self) { return text_of("<cistern.Pool of ", self.location(), ">"); });
  module.def(
      "default_pool",
      [](const LocationLike& location) { return default_pool(to_location(location)); },
      "location"_a,
      "The pool that `upload` uses when it is given only a location. `trim` it to get the memory "
      "back.");
}

}  // namespace cistern::python
