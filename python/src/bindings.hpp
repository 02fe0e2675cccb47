#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "cistern/core/error.hpp"

// What every file of the extension module shares.

namespace cistern::python {

namespace nb = nanobind;
using namespace nb::literals;

template <std::size_t N>
struct Hint {
  constexpr Hint(const char (&given)[N]) { std::copy_n(given, N, text); }

  char text[N] = {};
};

/// Any object, with a type for the stubs. The function that takes it converts it, and so can say
/// what is wrong with it.
template <Hint Type>
class Hinted : public nb::object {
  static bool any(PyObject* /*object*/) { return true; }

  // NOLINTNEXTLINE(readability-identifier-naming)
  NB_OBJECT_DEFAULT(Hinted, object, Type.text, any)
  Hinted(nb::object value) : object(std::move(value)) {}
};

using Any = Hinted<"typing.Any">;
using ArrayLike = Hinted<"cistern._types.ArrayLike">;
using DeviceLike = Hinted<"cistern._types.DeviceLike">;
using DTypeLike = Hinted<"cistern._types.DTypeLike">;
using LocationLike = Hinted<"cistern._types.LocationLike">;
using PoolLike = Hinted<"cistern._types.PoolLike">;
using ShapeLike = Hinted<"cistern._types.ShapeLike">;
using StreamLike = Hinted<"cistern._types.StreamLike">;
using NumpyArray = Hinted<"numpy.typing.NDArray[typing.Any]">;

/// What `operator<<` prints.
template <class... Parts>
std::string text_of(const Parts&... parts) {
  return Error("", parts...).what();
}

/// Raises a `TypeError` that says what `got` should have been.
[[noreturn]] inline void throw_wrong_type(const char* wanted, nb::handle got) {
  throw nb::type_error(text_of("expected ", wanted, ", not ", nb::inst_name(got).c_str()).c_str());
}

/// What Python's `dict(mapping)` gives.
inline nb::dict to_dict(nb::handle mapping) {
  return nb::borrow<nb::dict>(nb::handle(&PyDict_Type)(mapping));
}

/// A function of the package's Python half, in `cistern._support`.
nb::object support(const char* name);

/// A module if the program has imported it, or else `None`.
nb::object imported(const char* name);

/// Such as `PoolStats(total_bytes=0, ...)`, from the properties of the object's class.
nb::str repr_of_fields(nb::handle object);

/// A class of plain results, whose `repr` lists them.
template <class T>
nb::class_<T> result_class(nb::handle scope, const char* name, const char* doc) {
  return nb::class_<T>(scope, name, doc).def("__repr__", &repr_of_fields);
}

// Each adds one part of the module, after the parts whose types it takes.
void bind_errors();
void bind_devices(nb::module_& module);
void bind_dtypes(nb::module_& module);
void bind_streams(nb::module_& module);
void bind_buffers(nb::module_& module);
void bind_pools(nb::module_& module);
void bind_copies(nb::module_& module);
void bind_recordings(nb::module_& module);
void bind_torch_allocator(nb::module_& module);
void bind_cluster(nb::module_& module);
void bind_bandwidth(nb::module_& module);
void bind_loans(nb::module_& module);
void bind_senders(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_receivers(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_calls(nb::module_& module);
void bind_blocks(nb::module_& module);
void bind_expressions(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_params(nb::module_& module);
void bind_runners(nb::module_& module);
void bind_columns(nb::module_& module);
void bind_grids(nb::module_& module);
void bind_voxelize(nb::module_& module);
void bind_maps(nb::module_& module);
void bind_alignment(nb::module_& module);

}  // namespace cistern::python
