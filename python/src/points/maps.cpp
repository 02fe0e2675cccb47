#include "cistern/points/voxel_map_builder.hpp"
#include "core/devices.hpp"
#include "points/arguments.hpp"
#include "points/columns.hpp"
#include "points/grids.hpp"

namespace cistern::python {
namespace {

struct MapBuilderHandle : Guarded<VoxelMapBuilder> {
  Device device;
};

using Paths = Hinted<"cistern._types.PathLike | collections.abc.Iterable[cistern._types.PathLike]">;
using Progress = Hinted<"collections.abc.Callable[[MapProgress], object]">;

void add_files(const MapBuilderHandle& self, const Paths& given, const Progress& on_progress) {
  std::vector<std::filesystem::path> paths;
  if (is_path(given)) {
    paths.push_back(to_path(given));
  } else {
    for (const nb::handle path : given) paths.push_back(to_path(path));
  }
  const auto mine = self.turn->take();
  const GilRelease released;
  self.object->add_files(paths, [&](const MapProgress& progress) {
    with_gil([&] {
      check_signals();
      if (!on_progress.is_none()) on_progress(MapProgress(progress));
    });
  });
}

void add_to_map(const MapBuilderHandle& self,
                const Hinted<"cistern._types.PointsLike | VoxelMap">& given,
                const StreamLike& stream) {
  if (is_path(given)) return add_files(self, nb::object(given), nb::object(nb::none()));
  const auto mine = take_turns(stream, *self.turn);
  if (nb::isinstance<VoxelMap>(given)) {
    return without_gil([&, map = nb::cast<VoxelMap>(given)] { self.object->add(map); });
  }
  Work work;
  const Array points = work.add(to_points(given), false);
  work.block(stream, self.device, [&](StreamRef queue) { self.object->add(points.view, queue); });
}

GridHandle upload_map(const VoxelMap& self, const PoolLike& where, const StreamLike& stream) {
  const Pool pool = to_pool(where);
  VoxelGrid grid;
  Work().block(stream, pool.device(), [&](StreamRef queue) { grid = self.upload(pool, queue); });
  return GridHandle(std::move(grid));
}

}  // namespace

void bind_maps(nb::module_& module) {
  result_class<MapProgress>(module, "MapProgress", "How far `add_files` has come.")
      .def_ro("points", &MapProgress::points)
      .def_ro("fraction", &MapProgress::fraction);

  nb::class_<VoxelMap>(
      module, "VoxelMap",
      "The exact sums of every occupied voxel, in host memory: what a `.cgrid` file holds.")
      .def_static(
          "read",
          [](const PathLike& path) {
            return abandonable([file = to_path(path)] { return VoxelMap::read(file); });
          },
          "path"_a, "Reads a `.cgrid` file.")
      .def(
          "write",
          [](const VoxelMap& self, const PathLike& path) {
            without_gil([&, file = to_path(path)] { self.write(file); });
          },
          "path"_a, "Writes the sums if the name ends with `.cgrid`, and else the kept voxels.")
      .def(
          "grid",
          [](const VoxelMap& self) {
            return Columns(without_gil([&] { return self.grid(); }), self.options().leaf);
          },
          "Its kept voxels, as NumPy arrays.")
      .def("upload", &upload_map, "pool"_a, "stream"_a = nb::none(),
           "Its kept voxels, resident on a device.")
      .def_prop_ro("summary", &VoxelMap::summary)
      .def_prop_ro("leaf", [](const VoxelMap& self) { return self.options().leaf; })
      .def_prop_ro("convention", [](const VoxelMap& self) { return self.options().convention; });

  nb::class_<MapBuilderHandle>(
      module, "VoxelMapBuilder",
      "Sums any number of points, in memory that follows the voxels alone.")
      .def(
          "__init__",
          [](MapBuilderHandle* self, const DeviceLike& where, double leaf,
             const nb::kwargs& others) {
            const Device device = to_device(where);
            const VoxelGridOptions options = to_grid_options(leaf, others);
            new (self) MapBuilderHandle{
                Guarded(without_gil([&] { return VoxelMapBuilder(device, options); })), device};
          },
          "device"_a = "cpu", "leaf"_a = 1.0, "options"_a, "It takes the options of `voxelize`.")
      .def("add", &add_to_map, "points"_a, "stream"_a = nb::none(),
           "Adds an array, a file or a map.")
      .def("add_files", &add_files, "paths"_a, "on_progress"_a = nb::none(),
           "Adds point files, folders of tiles and `.cgrid` files, which it reads in chunks.")
      .def(
          "finish",
          [](const MapBuilderHandle& self) {
            const auto mine = self.turn->take();
            return without_gil([&] { return self.object->finish(); });
          },
          "The map of all that was added. The builder then starts anew.");
}

}  // namespace cistern::python
