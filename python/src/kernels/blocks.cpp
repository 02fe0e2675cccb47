#include "cistern/graph/library_blocks.hpp"
#include "kernels/calls.hpp"

namespace cistern::python {
namespace {

using SizeLike = Hinted<"int | str | collections.abc.Callable[[BlockValues], int]">;

Size to_size(const SizeLike& size) {
  if (size.is_none()) return {};
  if (nb::isinstance<nb::str>(size)) return Size::like(nb::cast<std::string>(size));
  if (PyCallable_Check(size.ptr()) != 0) return Size::from(to_size_rule(size));
  return to_shape(size).size();
}

/// `make(T{}, name)`, as a function of a name and a dtype.
template <class Make>
auto plain_port(Make make) {
  return [make](const std::string& name, const DTypeLike& dtype) {
    return visit_dtype(to_dtype(dtype), [&](auto zero) { return make(zero, name); });
  };
}

/// The same, with a size.
template <class Make>
auto sized_port(Make make) {
  return [make](const std::string& name, const DTypeLike& dtype, const SizeLike& size) {
    const Size rule = to_size(size);
    return visit_dtype(to_dtype(dtype), [&](auto zero) { return make(zero, name, rule); });
  };
}

Port size_port(const std::string& port, const DTypeLike& dtype) {
  return visit_number(to_dtype(dtype), [&]<class T>(T) -> Port {
    if constexpr (std::is_integral_v<T>) return Port::size_of<T>(port);
    throw InvalidArgument("size_of: a size is an integer, not ", name(dtype_of<T>()));
  });
}

void bind_ports(nb::module_& module) {
  nb::enum_<Overflow>(module, "Overflow", "What it means if a list is offered more than it holds.")
      .value("Throw", Overflow::Throw)
      .value("Drop", Overflow::Drop);

  nb::class_<Port>(module, "Port",
                   "One port or parameter of a block. A size is a number, the name of a port to be "
                   "like, or a function; by default it is like the block's first input.")
      .def_static("input", plain_port([]<class T>(T, const std::string& name) {
                    return Port::input<T>(name);
                  }),
                  "name"_a, "dtype"_a, "An array that the block reads.")
      .def_static("in_place", plain_port([]<class T>(T, const std::string& name) {
                    return Port::in_place<T>(name);
                  }),
                  "name"_a, "dtype"_a, "An input that the block changes, and passes on.")
      .def_static("output", sized_port([]<class T>(T, const std::string& name, const Size& size) {
                    return Port::output<T>(name, size);
                  }),
                  "name"_a, "dtype"_a, "size"_a = nb::none(),
                  "An array that the block writes in full.")
      .def_static("zeroed", sized_port([]<class T>(T, const std::string& name, const Size& size) {
                    return Port::zeroed<T>(name, size);
                  }),
                  "name"_a, "dtype"_a, "size"_a = nb::none(),
                  "An output that is zero whenever the block starts.")
      .def_static("scratch", sized_port([]<class T>(T, const std::string& name, const Size& size) {
                    return Port::scratch<T>(name, size);
                  }),
                  "name"_a, "dtype"_a, "size"_a = nb::none(),
                  "Memory for as long as the block runs.")
      .def_static(
          "append",
          [](const std::string& name, const DTypeLike& dtype, const SizeLike& capacity,
             Overflow overflow) {
            const Size rule = to_size(capacity);
            return visit_dtype(to_dtype(dtype),
                               [&]<class T>(T) { return Port::append<T>(name, rule, overflow); });
          },
          "name"_a, "dtype"_a, "capacity"_a = nb::none(), "overflow"_a = Overflow::Throw,
          "A list that the block fills through an `Appender`.")
      .def_static(
          "parameter",
          [](const std::string& name, const DTypeLike& dtype, const Hinted<"float">& initial) {
            return visit_number(to_dtype(dtype), [&]<class T>(T) {
              return Port::parameter(name, number_as<T>(initial));
            });
          },
          "name"_a, "dtype"_a, "initial"_a = 0, "A number, which `PortRef.set` changes.")
      .def_static("size_of", &size_port, "port"_a, "dtype"_a,
                  "The size of another port, as an integer.");
}

void bind_library_blocks(nb::module_& module) {
  module.def(
      "gemm_block",
      [](std::uint32_t m, std::uint32_t n, std::uint32_t k, const DTypeLike& dtype,
         bool transpose_a, bool transpose_b, bool accumulate) {
        return gemm_block({m, n, k, to_dtype(dtype), transpose_a, transpose_b, accumulate});
      },
      "m"_a, "n"_a, "k"_a, nb::kw_only(), "dtype"_a = "float32", "transpose_a"_a = false,
      "transpose_b"_a = false, "accumulate"_a = false,
      R"("c" = "alpha" * "a" @ "b", of row-major matrices.)");

  nb::enum_<FftKind>(module, "FftKind", "Which way a transform goes, and whether one side is real.")
      .value("Forward", FftKind::Forward)
      .value("Inverse", FftKind::Inverse)
      .value("RealForward", FftKind::RealForward)
      .value("RealInverse", FftKind::RealInverse);
  module.def(
      "fft_block",
      [](const ShapeLike& extents, FftKind kind, const DTypeLike& dtype) {
        const Shape shape = to_shape(extents);
        return fft_block({{shape.extents().begin(), shape.extents().end()}, kind, to_dtype(dtype)});
      },
      "extents"_a, "kind"_a = FftKind::Forward, "dtype"_a = "float32",
      R"(Transforms each signal of "in" into "out", unscaled. `dtype` is that of a real number.)");
}

void bind_control_blocks(nb::module_& module) {
  module.def(
      "delay_block",
      [](const DTypeLike& dtype, std::size_t size) {
        return visit_dtype(to_dtype(dtype), [&]<class T>(T) { return delay_block<T>(size); });
      },
      "dtype"_a, "size"_a,
      R"(Its "out" is what reached its "in" a frame earlier, and zeros at first.)");
  module.def(
      "delay_list_block",
      [](const DTypeLike& dtype, std::size_t capacity) {
        return visit_dtype(to_dtype(dtype),
                           [&]<class T>(T) { return delay_list_block<T>(capacity); });
      },
      "dtype"_a, "capacity"_a, "The same for a list, which is empty at first.");
  module.def("if_region", &if_region,
             R"(Runs its blocks once if its input "condition" is not zero.)");
  module.def("while_region", &while_region, "max_passes"_a = 1'000'000,
             R"(Runs its blocks if "condition" is not zero, and then while "again" is not.)");
  module.def("do_while_region", &do_while_region, "max_passes"_a = 1'000'000,
             R"(Runs its blocks once, and then while "again" is not zero.)");
  module.def(
      "for_region",
      [](std::optional<std::uint32_t> count) { return count ? for_region(*count) : for_region(); },
      "count"_a = nb::none(),
      R"(Runs its blocks "count" times: a parameter if it is given, and else an input.)");
}

}  // namespace

void bind_blocks(nb::module_& module) {
  bind_ports(module);
  const nb::class_<BlockDefinition> definition(module, "BlockDefinition",
                                               "What a block is: its ports and its work.");
  module.def("kernel_block",
             nb::overload_cast<KernelSource, const std::vector<Port>&>(&kernel_block), "source"_a,
             "ports"_a, "One launch of a kernel, which gets `ports` as its arguments.");
  module.def("kernel_block",
             nb::overload_cast<const Kernel&, const std::vector<Port>&>(&kernel_block), "source"_a,
             "ports"_a);
  module.def(
      "call_block",
      [](const std::vector<Port>& ports, const CallFunction& record, const CallFunction& prepare) {
        return call_block(ports, to_call(record), to_call(prepare));
      },
      "ports"_a, "record"_a, "prepare"_a = nb::none(),
      "Whatever `record(call)` queues on `call.stream`. It is called again when a parameter or an "
      "array changes, after `prepare(call)`, which may allocate.");
  bind_library_blocks(module);
  bind_control_blocks(module);
}

}  // namespace cistern::python
