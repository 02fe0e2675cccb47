#include <nanobind/stl/array.h>

#include "cistern/points/aligner.hpp"
#include "core/devices.hpp"
#include "points/arguments.hpp"
#include "points/grids.hpp"

namespace cistern::python {
namespace {

using PoseLike = Hinted<"Pose | numpy.typing.ArrayLike">;
using Triple = std::array<double, 3>;

struct AlignerHandle : Guarded<Aligner> {
  Device device;
};

Pose to_pose(nb::handle pose) {
  if (pose.is_none()) return {};
  if (nb::isinstance<Pose>(pose)) return nb::cast<Pose>(pose);
  return {nb::cast<std::array<double, 16>>(support("matrix_terms")(pose))};
}

template <std::size_t N>
NumpyArray to_matrix(const std::array<double, N>& terms, std::size_t side) {
  return nb::module_::import_("numpy").attr("reshape")(terms, nb::make_tuple(side, side));
}

AlignOptions to_align_options(const nb::kwargs& given) {
  AlignOptions options;
  for (const auto [key, value] : given) {
    const auto name = nb::cast<std::string_view>(key);
    const auto set = [&, object = value](std::string_view own, auto& option) {
      return set_option(name, object, own, option);
    };
    if (!(set("coarsest_leaf", options.coarsest_leaf) ||
          set("max_iterations", options.max_iterations) || set("min_fit", options.min_fit) ||
          set("min_support", options.min_support) || set("min_range", options.min_range) ||
          set("max_range", options.max_range) || set("threads", options.threads))) {
      throw nb::type_error(
          text_of("'", name,
                  "' is not an option; there are coarsest_leaf, max_iterations, min_fit, ",
                  "min_support, min_range, max_range and threads")
              .c_str());
    }
  }
  return options;
}

void make_aligner(AlignerHandle* self, const PoolLike& where,
                  const Hinted<"VoxelMap | VoxelGrid">& map, const nb::kwargs& given) {
  const Pool pool = to_pool(where);
  const AlignOptions options = to_align_options(given);
  std::optional<Aligner> made;
  if (nb::isinstance<VoxelMap>(map)) {
    without_gil([&, sums = nb::cast<VoxelMap>(map)] { made.emplace(pool, sums, options); });
  } else {
    if (!nb::isinstance<GridHandle>(map)) throw_wrong_type("a VoxelMap or a VoxelGrid", map);
    const auto& grid = nb::cast<const GridHandle&>(map);
    const auto mine = grid.turn->take();
    Work work;
    work.add({grid.history, false});
    work.block(nb::none(), grid.device(),
               [&](StreamRef queue) { made.emplace(pool, *grid.object, options, queue); });
  }
  new (self) AlignerHandle{Guarded(std::move(*made)), pool.device()};
}

Alignment align_scan(const AlignerHandle& self, const PointsLike& scan, const PoseLike& start,
                     const StreamLike& stream) {
  const Pose guess = to_pose(start);
  Work work;
  const Array points = work.add(to_points(scan), false);
  const auto mine = take_turns(stream, *self.turn);
  Alignment result;
  work.block(stream, self.device,
             [&](StreamRef queue) { result = self.object->align(points.view, guess, queue); });
  return result;
}

void bind_pose(nb::module_& module) {
  nb::class_<Pose>(module, "Pose", "A rigid motion, `R x + t`. `a @ b` is first `b`, then `a`.")
      .def(
          "__init__", [](Pose* self, const PoseLike& matrix) { new (self) Pose(to_pose(matrix)); },
          "matrix"_a = nb::none(), "From a 4 x 4 matrix, by default the identity.")
      .def_static("from_xyz_rpy", &Pose::from_xyz_rpy, "xyz"_a, "rpy"_a.sig("(0, 0, 0)") = Triple{},
                  "`R` is `Rz(yaw) Ry(pitch) Rx(roll)`, in radians.")
      .def_prop_ro(
          "matrix", [](const Pose& self) { return to_matrix(self.matrix, 4); }, "A copy, 4 x 4.")
      .def_prop_ro("translation", &Pose::translation)
      .def_prop_ro("rpy", &Pose::rpy)
      .def_prop_ro("quaternion", &Pose::quaternion, "x, y, z and w.")
      .def("inverse", &Pose::inverse, "The motion back.")
      .def(
          "__matmul__", [](const Pose& a, const Pose& b) { return a * b; }, nb::is_operator())
      .def("__reduce__",
           [](nb::pointer_and_handle<Pose> self) {
             return nb::make_tuple(self.h.type(), nb::make_tuple(to_matrix(self.p->matrix, 4)));
           })
      .def("__repr__", [](const Pose& self) {
        return nb::str("Pose.from_xyz_rpy({}, {})").format(self.translation(), self.rpy());
      });
}

}  // namespace

void bind_alignment(nb::module_& module) {
  bind_pose(module);
  nb::enum_<AlignStatus>(module, "AlignStatus", "How a search came out.")
      .value("Converged", AlignStatus::Converged)
      .value("EmptyMap", AlignStatus::EmptyMap)
      .value("EmptyScan", AlignStatus::EmptyScan)
      .value("NoOverlap", AlignStatus::NoOverlap)
      .value("PoorFit", AlignStatus::PoorFit)
      .value("Unconstrained", AlignStatus::Unconstrained)
      .value("IterationLimit", AlignStatus::IterationLimit);
  module.def("explain", &explain, "status"_a, "What a status means and what to try, for people.");

  result_class<Alignment>(
      module, "Alignment",
      "A scan's pose in a map. Unless `converged`, it is only where the search stopped.")
      .def_ro("pose", &Alignment::pose, "From scan to map.")
      .def_ro("converged", &Alignment::converged)
      .def_ro("status", &Alignment::status)
      .def_ro("iterations", &Alignment::iterations)
      .def_ro("score", &Alignment::score)
      .def_ro("points", &Alignment::points)
      .def_ro("overlap", &Alignment::overlap)
      .def_ro("fit", &Alignment::fit)
      .def_ro("support", &Alignment::support)
      .def_prop_ro(
          "hessian", [](const Alignment& self) { return to_matrix(self.hessian, 6); },
          "6 x 6: x, y, z, rx, ry, rz.");

  nb::class_<AlignerHandle>(
      module, "Aligner", "Finds the poses of scans in a map, of which it keeps a copy on a device.")
      .def(
          "__init__", &make_aligner, "pool"_a, "map"_a, "options"_a,
          "The options are those of C++'s `AlignOptions`: `coarsest_leaf=4`, `max_iterations=200`, "
          "`min_fit=0.75`, `min_support=0.008`, `min_range=0`, `max_range=inf` and `threads=0`.")
      .def("align", &align_scan, "scan"_a, "guess"_a = nb::none(), "stream"_a = nb::none(),
           "Blocks. Searches from `guess`, by default the identity.");
}

}  // namespace cistern::python
