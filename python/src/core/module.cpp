#include <omp.h>

#include "bindings.hpp"

namespace cistern::python {

nb::object support(const char* name) { return nb::module_::import_("cistern._support").attr(name); }

nb::object imported(const char* name) {
  PyObject* module = PyDict_GetItemString(PyImport_GetModuleDict(), name);
  return module != nullptr ? nb::borrow(module) : nb::none();
}

nb::str repr_of_fields(nb::handle object) { return nb::str(support("repr_of_fields")(object)); }

}  // namespace cistern::python

NB_MODULE(_core, module) {
  using namespace cistern::python;
  // A daemon thread, or a tensor in a library's cache, may hold an object to the end.
  nb::set_leak_warnings(false);
  module.doc() = "The compiled half of the package. Use the names in `cistern`.";
  module.attr("_version") = CISTERN_VERSION;

  // A forked child would wait for ever for the OpenMP threads that it has not inherited.
  module.def("_end_idle_threads", [] { omp_pause_resource_all(omp_pause_soft); });

  bind_errors();
  for (const auto bind :
       {bind_devices,  bind_dtypes,     bind_streams,         bind_buffers,   bind_pools,
        bind_copies,   bind_recordings, bind_torch_allocator, bind_cluster,   bind_bandwidth,
        bind_loans,    bind_senders,    bind_frames,          bind_receivers, bind_kernels,
        bind_calls,    bind_blocks,     bind_expressions,     bind_graphs,    bind_params,
        bind_runners,  bind_columns,    bind_grids,           bind_voxelize,  bind_maps,
        bind_alignment}) {
    bind(module);
  }
}
