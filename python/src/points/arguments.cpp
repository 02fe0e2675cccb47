#include "points/arguments.hpp"

#include <nanobind/stl/filesystem.h>

#include "cistern/points/io/read_points.hpp"

namespace cistern::python {
namespace {

bool holds_coordinates(const Array& array) {
  const ElementType& type = array.view.type();
  const auto is_real = [](DType dtype) {
    return dtype == DType::Float32 || dtype == DType::Float64;
  };
  if (type.dtype()) return is_real(*type.dtype()) && array.shape().rank() == 2;
  const auto x = std::ranges::find(type.fields(), "x", &Field::name);
  const auto like_x = [&](const Field& field) {
    return (field.name != "y" && field.name != "z") || field.dtype == x->dtype;
  };
  return array.shape().rank() == 1 &&
         (x == type.fields().end() ||
          (is_real(x->dtype) && std::ranges::all_of(type.fields(), like_x)));
}

bool has_mask(nb::handle points) {
  const nb::object masked = imported("numpy.ma");
  return !masked.is_none() && nb::isinstance(points, masked.attr("MaskedArray"));
}

}  // namespace

bool is_path(nb::handle object) {
  return nb::isinstance<nb::str>(object) || nb::isinstance<nb::bytes>(object) ||
         nb::hasattr(object.type(), "__fspath__");
}

std::filesystem::path to_path(nb::handle path) {
  std::filesystem::path converted;
  if (!nb::try_cast(path, converted)) throw_wrong_type("a path", path);
  return converted;
}

Array read_point_file(nb::handle path, const Location& location) {
  const PointCloud cloud =
      abandonable([file = to_path(path), location] { return read_points(file, location); });
  return {cloud.view(), true};
}

Array to_points(nb::handle points) {
  if (nb::isinstance<Array>(points) || nb::hasattr(points.type(), "_as_buffer"))
    return to_array(points);
  if (is_path(points)) return read_point_file(points, Location::host());
  try {
    if (!has_mask(points)) {
      Array array = to_array(points);
      if (holds_coordinates(array)) return array;
    }
  } catch (const InvalidArgument&) {
  } catch (const nb::builtin_exception&) {
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_BufferError) && !error.matches(PyExc_TypeError)) throw;
  }
  return to_array(support("as_coordinates")(points));
}

VoxelGridOptions to_grid_options(double leaf, const nb::kwargs& others) {
  VoxelGridOptions options = {.leaf = leaf};
  for (const auto [key, value] : others) {
    const auto name = nb::cast<std::string_view>(key);
    const auto set = [&, given = value](std::string_view own, auto& option) {
      return set_option(name, given, own, option);
    };
    if (!(set("min_points", options.min_points) ||
          set("min_eigenvalue_ratio", options.min_eigenvalue_ratio) ||
          set("max_voxels", options.max_voxels) || set("threads", options.threads) ||
          set("convention", options.convention) || set("min_range", options.min_range) ||
          set("max_range", options.max_range))) {
      throw nb::type_error(
          text_of("'", name, "' is not an option; there are min_points, min_eigenvalue_ratio, ",
                  "max_voxels, threads, convention, min_range and max_range")
              .c_str());
    }
  }
  validate(options);
  return options;
}

}  // namespace cistern::python
