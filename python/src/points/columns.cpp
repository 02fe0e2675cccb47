#include "points/columns.hpp"

#include <nanobind/stl/array.h>

#include "arrays/copies.hpp"
#include "arrays/dlpack.hpp"
#include "cistern/points/io/write_grid.hpp"
#include "points/arguments.hpp"

namespace cistern::python {
namespace {

enum Column : std::uint8_t { Index, Count, Mean, Covariance, Inverse };

template <class T>
std::span<const T> values_of(const Array& host) {
  return host.view.bytes().reinterpret<const T>().span();
}

std::vector<Voxel> to_voxels(const std::vector<Array>& host) {
  constexpr std::array<std::size_t, 6> kUpperTerms = {0, 1, 2, 4, 5, 8};
  const auto counts = values_of<std::int64_t>(host[Count]);
  const auto indices = values_of<std::int32_t>(host[Index]);
  const auto means = values_of<double>(host[Mean]);
  const auto covariances = values_of<float>(host[Covariance]);
  const auto inverses = values_of<float>(host[Inverse]);
  std::vector<Voxel> voxels(counts.size());
  for (std::size_t row = 0; row < voxels.size(); ++row) {
    Voxel& voxel = voxels[row];
    voxel.count = static_cast<std::uint32_t>(counts[row]);
    std::copy_n(&indices[3 * row], 3, voxel.index.begin());
    std::copy_n(&means[3 * row], 3, voxel.mean.begin());
    for (std::size_t i = 0; i < kUpperTerms.size(); ++i) {
      voxel.covariance[i] = covariances[9 * row + kUpperTerms[i]];
      voxel.inverse_covariance[i] = inverses[9 * row + kUpperTerms[i]];
    }
  }
  return voxels;
}

}  // namespace

Columns::Columns(const VoxelColumns& columns, double grid_leaf, const Work& work, nb::handle like)
    : summary(columns.summary),
      leaf(grid_leaf),
      device(columns.index.location().device),
      like_(nb::borrow(like)) {
  const Array whole = work.result(columns.memory);
  buffers_.reserve(converted_.size());
  const auto add = [&](const auto&... column) { (buffers_.push_back(whole.part(column)), ...); };
  add(columns.index, columns.count, columns.mean, columns.covariance, columns.inverse);
}

Columns::Columns(const HostGrid& grid, double grid_leaf)
    : Columns(without_gil([&] { return to_columns(grid); }), grid_leaf, Work(), nb::none()) {}

nb::tuple Columns::state() const {
  nb::list arrays;
  for (const Array& buffer : buffers_) arrays.append(download_array(buffer, nb::none()));
  const GridSummary& s = summary;
  return nb::make_tuple(nb::make_tuple(s.points, s.skipped, s.occupied, s.sparse, s.voxels, s.min,
                                       s.max, s.out_of_range),
                        leaf, arrays);
}

Columns::Columns(const nb::tuple& state)
    : leaf(nb::cast<double>(state[1])), device(Device::cpu()), like_(nb::none()) {
  GridSummary& s = summary;
  std::size_t place = 0;
  const auto read = [&]<class... T>(T&... figure) {
    ((figure = nb::cast<T>(state[0][place++])), ...);
  };
  read(s.points, s.skipped, s.occupied, s.sparse, s.voxels, s.min, s.max, s.out_of_range);
  for (const nb::handle array : state[2]) buffers_.push_back(to_array(array));
}

Any Columns::column(std::size_t place) {
  nb::object& converted = converted_.at(place);
  if (!converted.is_valid()) converted = dlpack::export_like(buffers_[place], like_);
  return converted;
}

void Columns::write(nb::handle path) const {
  const std::filesystem::path file = to_path(path);
  if (nb::cast<bool>(support("names_a_map")(path))) {
    throw InvalidArgument(
        "write: a .cgrid holds the sums of every voxel; write it from a VoxelMap");
  }
  std::vector<Array> host;
  host.reserve(buffers_.size());
  for (const Array& buffer : buffers_)
    host.push_back(copy_to(buffer, Pool(Location::host()), nb::none()));
  without_gil([&] { write_grid(to_voxels(host), leaf, file); });
}

void bind_columns(nb::module_& module) {
  nb::enum_<Convention>(module, "Convention", "Whose arithmetic a grid follows.")
      .value("Cistern", Convention::Cistern)
      .value("Pcl", Convention::Pcl)
      .value("Autoware", Convention::Autoware);

  result_class<GridSummary>(module, "GridSummary", "What a build met.")
      .def_ro("points", &GridSummary::points, "All that were given.")
      .def_ro("skipped", &GridSummary::skipped,
              "Not finite, or with an index that does not fit 32 bits.")
      .def_ro("out_of_range", &GridSummary::out_of_range, "Dropped by `min_range` or `max_range`.")
      .def_ro("occupied", &GridSummary::occupied, "Voxels that hold a point.")
      .def_ro("sparse", &GridSummary::sparse, "Those with fewer than `min_points`.")
      .def_ro("voxels", &GridSummary::voxels, "Those kept.")
      .def_ro("min", &GridSummary::min)
      .def_ro("max", &GridSummary::max);

  const auto column = [](Column place) {
    return [place](Columns& self) { return self.column(place); };
  };
  nb::class_<Columns>(module, "VoxelColumns",
                      "The N kept voxels of a grid as arrays, sorted by index.")
      .def_prop_ro("index", column(Index), "N x 3 of int32.")
      .def_prop_ro("count", column(Count), "N of int64.")
      .def_prop_ro("mean", column(Mean), "N x 3 of float64.")
      .def_prop_ro("covariance", column(Covariance),
                   "N x 3 x 3 of float32, with its small eigenvalues raised.")
      .def_prop_ro("inverse", column(Inverse), "N x 3 x 3 of float32: the covariance's.")
      .def_ro("summary", &Columns::summary)
      .def_ro("leaf", &Columns::leaf)
      .def_prop_ro("device", [](const Columns& self) { return self.device; })
      .def(
          "write", [](const Columns& self, const PathLike& path) { self.write(path); }, "path"_a,
          "Writes CSV, or PCD, PLY or PNG if the name ends so.")
      .def("__getstate__", &Columns::state)
      .def("__setstate__", [](Columns* self, const nb::tuple& state) { new (self) Columns(state); })
      .def("__len__", [](const Columns& self) { return self.summary.voxels; })
      .def("__repr__", [](const Columns& self) {
        return text_of("<cistern.VoxelColumns: ", self.summary.voxels, " voxels of ", self.leaf,
                       " on ", self.device, ">");
      });
}

}  // namespace cistern::python
