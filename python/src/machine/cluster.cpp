#include "cistern/cluster/cluster.hpp"

#include "core/gil.hpp"

namespace cistern::python {

void bind_cluster(nb::module_& module) {
  nb::enum_<Scope>(module, "Scope", "Whether two processes are on one host.")
      .value("Local", Scope::Local)
      .value("Remote", Scope::Remote);

  nb::class_<Cluster>(module, "Cluster", "The processes of one MPI job.")
      .def_static(
          "world", &Cluster::world, NoGil(),
          "All that `mpirun` or `srun` started, or else this one alone, which loads no MPI.")
      .def_prop_ro("rank", &Cluster::rank)
      .def_prop_ro("size", &Cluster::size)
      .def_prop_ro("local_rank", &Cluster::local_rank)
      .def_prop_ro("local_size", &Cluster::local_size)
      .def_prop_ro("device", &Cluster::device,
                   "This rank's share of the host's GPUs, or else the CPU.")
      .def("scope", &Cluster::scope, "rank"_a, "Whether a rank is on this host.")
      .def(
          "barrier", [](const Cluster& self) { abandonable([self] { self.barrier(); }); },
          "Blocks until every rank has called it.");
}

}  // namespace cistern::python
