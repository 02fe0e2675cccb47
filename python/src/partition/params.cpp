#include "partition/params.hpp"

namespace cistern::python {
namespace {

using Data =
    Hinted<"cistern._types.ArrayLike | collections.abc.Sequence[cistern._types.ArrayLike] | float">;

ParamHandle& bind_data(ParamHandle& self, const Data& data) {
  if (const std::optional<Number> number = as_number(data)) {
    std::visit([&](auto value) { self.param.bind(value); }, *number);
    return self;
  }
  const Pieces pieces(data);
  pieces.with_views([&](auto&& views) { self.param.bind(std::forward<decltype(views)>(views)); });
  self.uses = pieces.uses();
  return self;
}

}  // namespace

Pieces::Pieces(nb::handle data)
    : per_partition(nb::isinstance<nb::list>(data) || nb::isinstance<nb::tuple>(data)) {
  if (!per_partition) {
    arrays.push_back(to_array(data).usable());
  } else {
    for (const nb::handle piece : data) arrays.push_back(to_array(piece).usable());
  }
  if (arrays.empty())
    throw InvalidArgument("bind: the list is empty; give an array for each partition");
  const DType dtype = scalar_of(arrays.front().view.type());
  for (const Array& array : arrays) {
    if (array.view.type().dtype() == dtype) continue;
    throw InvalidArgument("bind: the partitions hold ", name(dtype), " and ",
                          name_of(array.view.type()), "; give them one type");
  }
}

std::vector<Use> Pieces::uses() const {
  std::vector<Use> all;
  all.reserve(arrays.size());
  for (const Array& array : arrays) all.push_back({array.history, array.writable});
  return all;
}

void bind_params(nb::module_& module) {
  nb::enum_<PartitionAlignment>(module, "PartitionAlignment",
                                "Where each partition of an array begins.")
      .value("No", PartitionAlignment::None)
      .value("CacheLine", PartitionAlignment::CacheLine)
      .value("Warp", PartitionAlignment::Warp)
      .value("Page", PartitionAlignment::Page);

  nb::class_<ParamHandle> type(
      module, "Param", "One parameter of a runner's kernel. Each call returns it, for the next.");
  const auto role = [&](const char* method, Param (*make)(std::string), const char* doc) {
    type.def_static(
        method,
        [make](const std::string& name) {
          return ParamHandle{make(name), name};
        },
        "name"_a, doc);
  };
  role("input", &Param::input, "An array that the kernel reads.");
  role("output", &Param::output, "An array that it writes.");
  role("in_out", &Param::in_out, "An array that it reads and writes.");
  role("scalar", &Param::scalar, "A number.");
  role("temp", &Param::temp, "An array of the device alone, which needs `type` and `size`.");

  constexpr auto kItself = nb::rv_policy::reference;
  const auto flag = [&](const char* method, Param& (Param::*set)(), const char* doc) {
    type.def(
        method, [set](ParamHandle& self) -> ParamHandle& { return (self.param.*set)(), self; },
        kItself, doc);
  };
  flag("copy_to", &Param::copy_to, "Each run first copies it to the device.");
  flag("copy_back", &Param::copy_back, "Each run then copies it back.");
  flag("copy", &Param::copy, "Each run copies it both ways.");
  flag("no_copy", &Param::no_copy, "No run copies it, which is the default.");
  flag("to_matrix", &Param::to_matrix, "One matrix for all partitions, for `MATMUL_`.");
  flag("as_static", &Param::as_static, "Puts that matrix into the code.");
  flag("global_", &Param::global, "One array of any size for all partitions.");

  type.def("bind", &bind_data, "data"_a, kItself,
           "A number, an array, or a list of arrays with one for each partition. A matrix has a "
           "column for each element. What the device reaches is used in place.")
      .def(
          "convert",
          [](ParamHandle& self, const DTypeLike& dtype) -> ParamHandle& {
            return self.param.convert(to_dtype(dtype)), self;
          },
          "dtype"_a, kItself, "The type on the device.")
      .def(
          "type",
          [](ParamHandle& self, const DTypeLike& dtype) -> ParamHandle& {
            return self.param.type(to_dtype(dtype)), self;
          },
          "dtype"_a, kItself, "The type of a temp or a scalar.")
      .def(
          "size",
          [](ParamHandle& self, std::size_t values) -> ParamHandle& {
            return self.param.size(values), self;
          },
          "values"_a, kItself, "The values that each partition has of a temp.")
      .def(
          "align",
          [](ParamHandle& self, PartitionAlignment alignment) -> ParamHandle& {
            return self.param.align(alignment), self;
          },
          "alignment"_a, kItself, "Where each partition begins.");
}

}  // namespace cistern::python
