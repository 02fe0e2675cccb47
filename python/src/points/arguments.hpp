#pragma once

#include <filesystem>

#include "arrays/work.hpp"
#include "cistern/points/voxel_grid_options.hpp"

namespace cistern::python {

using PointsLike = Hinted<"cistern._types.PointsLike">;
using PathLike = Hinted<"cistern._types.PathLike">;

bool is_path(nb::handle object);
std::filesystem::path to_path(nb::handle path);

/// Blocking, and answers Ctrl-C.
Array read_point_file(nb::handle path, const Location& location);

/// Float coordinates where they lie. Anything else is converted by its own library, and a path is
/// read.
Array to_points(nb::handle points);

/// From a leaf and the other options by name. Throws `TypeError` for an unknown name.
VoxelGridOptions to_grid_options(double leaf, const nb::kwargs& others);

/// Sets the option that `name` names, if `value` is of its type.
template <class T>
bool set_option(std::string_view name, nb::handle value, std::string_view own_name, T& option) {
  if (name != own_name) return false;
  if (!nb::try_cast(value, option)) {
    throw nb::type_error(text_of(name, " cannot be ", nb::repr(value).c_str()).c_str());
  }
  return true;
}

}  // namespace cistern::python
