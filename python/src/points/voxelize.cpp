#include <list>
#include <tuple>

#include "cistern/points/voxel_grid_builder.hpp"
#include "core/devices.hpp"
#include "points/arguments.hpp"
#include "points/columns.hpp"

namespace cistern::python {
namespace {

/// What `voxelize` keeps warm from call to call.
struct Voxelizer {
  Voxelizer(Device device, const VoxelGridOptions& options)
      : pool(device), builder(pool, options) {}

  bool serves(Device device, const VoxelGridOptions& options) const {
    const auto settings = [](const VoxelGridOptions& o) {
      return std::tie(o.leaf, o.min_points, o.min_eigenvalue_ratio, o.max_voxels, o.threads,
                      o.convention, o.min_range, o.max_range);
    };
    return pool.device() == device && settings(builder.options()) == settings(options);
  }

  Pool pool;
  VoxelGridBuilder builder;
  VoxelGrid grid;
};

constexpr std::size_t kMostIdle = 4;

/// One that holds more is not kept, since other libraries need the memory more.
constexpr std::size_t kMostIdleBytes = std::size_t{512} << 20;

/// The latest first. The GIL guards it, and it is never destroyed, since CUDA may be gone by then.
auto& idle_voxelizers() {
  static auto* const idle = new std::list<std::shared_ptr<Voxelizer>>;
  return *idle;
}

std::shared_ptr<Voxelizer> take_voxelizer(Device device, const VoxelGridOptions& options) {
  auto& idle = idle_voxelizers();
  const auto found =
      std::ranges::find_if(idle, [&](const auto& one) { return one->serves(device, options); });
  if (found == idle.end())
    return share_blocking(without_gil([&] { return Voxelizer(device, options); }));
  std::shared_ptr<Voxelizer> taken = std::move(*found);
  idle.erase(found);
  return taken;
}

void put_back(std::shared_ptr<Voxelizer> voxelizer) {
  if (voxelizer->pool.stats().total_bytes > kMostIdleBytes) return;
  auto& idle = idle_voxelizers();
  idle.push_front(std::move(voxelizer));
  if (idle.size() <= kMostIdle) return;
  const std::shared_ptr<Voxelizer> oldest = std::move(idle.back());  // Its end releases the GIL.
  idle.pop_back();
}

Columns voxelize(const PointsLike& given, double leaf, const DeviceLike& where,
                 const StreamLike& stream, const nb::kwargs& others) {
  const VoxelGridOptions options = to_grid_options(leaf, others);
  const std::optional<Device> wanted =
      where.is_none() ? std::nullopt : std::optional(to_device(where));
  Work work;
  const Array points = work.add(to_points(given), false);
  const Device device = wanted.value_or(
      points.location().reachable_from(Device::cpu()) ? Device::cpu() : points.device());
  std::shared_ptr<Voxelizer> voxelizer = take_voxelizer(device, options);
  std::optional<VoxelColumns> columns;
  work.block(stream, device, [&](StreamRef queue) {
    if (queue.recording())
      throw InvalidState("voxelize: it blocks, so it cannot be recorded; use a VoxelGridBuilder");
    voxelizer->builder.build(points.view, voxelizer->grid, queue);
    columns = to_columns(voxelizer->grid, queue);
  });
  put_back(std::move(voxelizer));
  return {*columns, leaf, work, given.type()};
}

}  // namespace

void bind_voxelize(nb::module_& module) {
  module.def("voxelize", &voxelize, "points"_a, "leaf"_a = 1.0, nb::kw_only(),
             "device"_a = nb::none(), "stream"_a = nb::none(), "options"_a,
             R"(The count, mean and covariance of the points in each voxel of edge `leaf`.

`points` is an N x 3 or wider array, records with the fields x, y and z, or the path of a point
file. The result is on its device, unless `device` names another, and in its library's arrays.

The options are those of C++'s `VoxelGridOptions`: `min_points=6`, `min_eigenvalue_ratio=0.01`,
`max_voxels=0`, `threads=0`, `convention=Convention.Cistern`, `min_range=0` and `max_range=inf`.)");
}

}  // namespace cistern::python
