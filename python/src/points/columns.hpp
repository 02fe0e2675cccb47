#pragma once

#include <array>

#include "arrays/work.hpp"
#include "cistern/points/voxel_columns.hpp"

namespace cistern::python {

/// Python's `VoxelColumns`.
class Columns {
 public:
  /// `work` has queued their filling. They will be arrays of the library that the class `like`
  /// belongs to, or NumPy's if that is `None`.
  Columns(const VoxelColumns& columns, double leaf, const Work& work, nb::handle like);

  /// Of voxels in host memory.
  Columns(const HostGrid& grid, double leaf);

  /// To and from what `pickle` keeps, by way of the host.
  nb::tuple state() const;
  explicit Columns(const nb::tuple& state);

  /// Converted on first use.
  Any column(std::size_t place);

  /// Blocking.
  void write(nb::handle path) const;

  GridSummary summary;
  double leaf;
  Device device;

 private:
  std::vector<Array> buffers_;
  std::array<nb::object, 5> converted_;
  nb::object like_;
};

}  // namespace cistern::python
