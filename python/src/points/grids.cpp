#include "points/grids.hpp"

#include "arrays/copies.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "core/devices.hpp"
#include "points/arguments.hpp"
#include "points/columns.hpp"

namespace cistern::python {
namespace {

struct BuilderHandle : Guarded<VoxelGridBuilder> {
  Device device;
  std::shared_ptr<History> history = history_under(turn);
};

void make_builder(BuilderHandle* self, const PoolLike& where, double leaf,
                  const nb::kwargs& others) {
  const Pool pool = to_pool(where);
  const VoxelGridOptions options = to_grid_options(leaf, others);
  new (self) BuilderHandle{Guarded(without_gil([&] { return VoxelGridBuilder(pool, options); })),
                           pool.device()};
}

/// `build`, or else `reserve`.
template <bool Builds>
void build_grid(const BuilderHandle& self, const PointsLike& given, const GridHandle& grid,
                const StreamLike& stream) {
  Work work;
  const Array points = work.add(to_points(given), false);
  work.add({self.history, true});
  work.add({grid.history, true});
  work.queue(stream, self.device, [&](StreamRef queue) {
    Builds ? self.object->build(points.view, *grid.object, queue)
           : self.object->reserve(points.view, *grid.object, queue);
  });
}

Columns download_grid(const GridHandle& self, const StreamLike& stream) {
  const auto mine = take_turns(stream, *self.turn);
  Work work;
  work.add({self.history, false});
  HostGrid host;
  work.block(stream, self.device(), [&](StreamRef queue) { host = self.object->download(queue); });
  return {host, self.object->options().leaf};
}

Columns grid_to_columns(const GridHandle& self, const StreamLike& stream) {
  const auto mine = take_turns(stream, *self.turn);
  Work work;
  work.add({self.history, false});
  std::optional<VoxelColumns> columns;
  work.block(stream, self.device(),
             [&](StreamRef queue) { columns = to_columns(*self.object, queue); });
  return {*columns, self.object->options().leaf, work, nb::type<Array>()};
}

}  // namespace

void bind_grids(nb::module_& module) {
  nb::class_<GridHandle>(
      module, "VoxelGrid",
      "The result of a build, on the builder's device. Reuse one: it keeps its memory.")
      .def(nb::init<>())
      .def("download", &download_grid, "stream"_a = nb::none(),
           "Blocks, and gives its voxels as NumPy arrays.")
      .def("to_columns", &grid_to_columns, "stream"_a = nb::none(),
           "Blocks for their number, and gives its voxels as buffers on its device.");

  nb::class_<BuilderHandle>(
      module, "VoxelGridBuilder",
      "Turns points into a voxel grid, with no allocation and no wait once it is warm.")
      .def("__init__", &make_builder, "pool"_a, "leaf"_a = 1.0, "options"_a,
           "It takes the options of `voxelize`.")
      .def("build", &build_grid<true>, "points"_a, "grid"_a, "stream"_a = nb::none(),
           "Replaces the content of `grid`.")
      .def("reserve", &build_grid<false>, "points"_a, "grid"_a, "stream"_a = nb::none(),
           "Takes the memory that such a build needs, so that one can be recorded.");

  module.def(
      "read_points",
      [](const PathLike& path, const LocationLike& location) {
        return read_point_file(path, to_location(location));
      },
      "path"_a, "location"_a = "cpu",
      "The N x 3 coordinates of a point file or a folder of tiles, in plain or pinned host "
      "memory.");
}

}  // namespace cistern::python
