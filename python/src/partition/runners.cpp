#include <map>

#include "arrays/work.hpp"
#include "cistern/partition/runner.hpp"
#include "core/devices.hpp"
#include "partition/params.hpp"

namespace cistern::python {
namespace {

/// A `Runner`, and the arrays that it may use in place.
struct Shared {
  std::map<std::string, std::vector<Use>, std::less<>> first_bound;
  Guarded<Runner> runner;
  std::shared_ptr<History> history = history_under(runner.turn);  ///< Of its own arrays.
};

struct RunnerHandle {
  Runner& runner() const { return *shared->runner.object; }
  auto take_turn() const { return shared->runner.turn->take(); }

  std::shared_ptr<Shared> shared;
};

struct KernelHandle : RunnerHandle {
  /// Makes `calls`, which may use any array that the kernel names.
  void queue(nb::handle stream, const Work::Calls& calls) const {
    const auto mine = take_turns(stream, *shared->runner.turn);
    Work work;
    work.add({shared->history, true});
    for (const auto& [name, own] : bound) {
      for (const Use& use : own) work.add(use);
      for (const Use& use : shared->first_bound[name]) work.add(use);
    }
    work.queue(stream, runner().device(), calls);
  }

  std::vector<std::pair<std::string, std::vector<Use>>> bound;
  PartitionedKernel kernel;
};

void make_runner(RunnerHandle* self, const PoolLike& where,
                 const std::vector<std::size_t>& elements, const DTypeLike& real_type,
                 const DTypeLike& int_type) {
  const Pool pool = to_pool(where);
  const RunnerOptions options = {elements, to_dtype(real_type), to_dtype(int_type)};
  Runner runner = without_gil([&] { return Runner(pool, options); });
  new (self) RunnerHandle{std::make_shared<Shared>(Shared{.runner = Guarded(std::move(runner))})};
}

KernelHandle define_kernel(const RunnerHandle& self, const std::string& name,
                           const std::vector<ParamHandle>& parameters) {
  const auto mine = self.take_turn();
  std::vector<Param> plain;
  std::vector<std::pair<std::string, std::vector<Use>>> bound;
  Work work;  // A static matrix is read now.
  for (const ParamHandle& parameter : parameters) {
    plain.push_back(parameter.param);
    bound.emplace_back(parameter.name, parameter.uses);
    for (const Use& use : parameter.uses) work.add({use.history, false});
  }
  std::optional<PartitionedKernel> kernel;
  work.block(nb::none(), Device::cpu(),
             [&](StreamRef) { kernel = self.runner().define(name, plain); });
  for (const auto& [array, uses] : bound) self.shared->first_bound.try_emplace(array, uses);
  return {self, std::move(bound), *kernel};
}

void rebind_array(
    const RunnerHandle& self, const std::string& array,
    const Hinted<"cistern._types.ArrayLike | collections.abc.Sequence[cistern._types.ArrayLike]">&
        data) {
  const Pieces pieces(data);
  const auto mine = self.take_turn();
  pieces.with_views(
      [&](auto&& views) { self.runner().rebind(array, std::forward<decltype(views)>(views)); });
  self.shared->first_bound[array] = pieces.uses();
}

Array view_partition(const RunnerHandle& self, const std::string& array, const DTypeLike& dtype,
                     std::size_t partition) {
  const auto mine = self.take_turn();
  Array found = visit_number(to_dtype(dtype), [&]<class T>(T) {
    const View<const T> values = self.runner().view<const T>(array, partition);
    Array made(AnyView(values, {values.size()}), true, self.shared->history);
    try {
      self.runner().view<T>(array, partition);
    } catch (const Error&) {
      made.writable = false;
    }
    return made;
  });
  // Another library's array that is used in place has no holder but its history.
  const std::vector<Use>& bound = self.shared->first_bound[array];
  if (!found.holder && !bound.empty())
    found.history = bound[std::min(partition, bound.size() - 1)].history;
  return found;
}

/// `copy_to` or `copy_back`.
template <bool ToDevice>
void transfer(KernelHandle& self, const std::string& array, std::optional<std::size_t> partition,
              const StreamLike& stream) {
  self.queue(stream, [&](StreamRef queue) {
    if constexpr (ToDevice) {
      partition ? self.kernel.copy_to(array, *partition, queue) : self.kernel.copy_to(array, queue);
    } else {
      partition ? self.kernel.copy_back(array, *partition, queue)
                : self.kernel.copy_back(array, queue);
    }
  });
}

KernelHandle& build_kernel(KernelHandle& self, const Hinted<"KernelSource | str">& code) {
  KernelSource source;
  if (!nb::try_cast(code, source.text) && !nb::try_cast(code, source)) {
    throw_wrong_type("a KernelSource or a str", code);
  }
  const auto mine = self.take_turn();
  without_gil([&] { self.kernel.build(source); });
  return self;
}

void bind_partitioned_kernel(nb::module_& module) {
  const auto text = [](std::string (PartitionedKernel::*get)() const) {
    return [get](const KernelHandle& self) {
      const auto mine = self.take_turn();
      return (self.kernel.*get)();
    };
  };
  nb::class_<KernelHandle>(module, "PartitionedKernel", "A kernel that a `Runner` has defined.")
      .def_prop_ro("name", [](const KernelHandle& self) { return self.kernel.name(); })
      .def("signature", text(&PartitionedKernel::signature),
           "What the macro `KERNEL_PARAMETERS` gives.")
      .def("preamble", text(&PartitionedKernel::preamble),
           "The types and macros that go before its OKL.")
      .def("source", text(&PartitionedKernel::source), "The C++ that its OKL has become.")
      .def("build", &build_kernel, "source"_a, nb::rv_policy::reference,
           "Compiles the `@kernel` of its name, and returns itself.")
      .def(
          "set",
          [](KernelHandle& self, std::string_view scalar, const Hinted<"float">& value) {
            const Number number = to_number(value);
            const auto mine = self.take_turn();
            std::visit([&](auto plain) { self.kernel.set(scalar, plain); }, number);
          },
          "scalar"_a, "value"_a, "Gives later runs another value. Nothing is compiled.")
      .def(
          "run",
          [](KernelHandle& self, const StreamLike& stream) {
            self.queue(stream, [&](StreamRef queue) { self.kernel.run(queue); });
          },
          "stream"_a = nb::none(), "Copies, launches and copies back. It blocks if it copies.")
      .def("copy_to", &transfer<true>, "array"_a, "partition"_a = nb::none(),
           "stream"_a = nb::none(), "Blocks, and copies what is bound to the device.")
      .def("copy_back", &transfer<false>, "array"_a, "partition"_a = nb::none(),
           "stream"_a = nb::none(), "Blocks, and copies from the device to what is bound.");
}

}  // namespace

void bind_runners(nb::module_& module) {
  bind_partitioned_kernel(module);
  nb::class_<RunnerHandle>(
      module, "Runner",
      "Keeps partitioned arrays on the CPU or a CUDA GPU, by name, and runs OKL kernels on them.")
      .def("__init__", &make_runner, "pool"_a, "elements"_a, nb::kw_only(),
           "real_type"_a = "float64", "int_type"_a = "int64",
           "`elements` has the size of each partition.")
      .def("define", &define_kernel, "name"_a, "parameters"_a,
           "Allocates, as zeros, the arrays whose names are new.")
      .def("rebind", &rebind_array, "array"_a, "data"_a,
           "Gives an array that is used in place other memory of the same layout.")
      .def("view", &view_partition, "array"_a, "dtype"_a, "partition"_a = 0,
           "One partition of an array, where it lies.")
      .def(
          "offsets",
          [](const RunnerHandle& self, std::string_view array) {
            const auto mine = self.take_turn();
            const std::span<const std::int64_t> offsets = self.runner().offsets(array);
            return std::vector(offsets.begin(), offsets.end());
          },
          "array"_a, "Where each partition begins and, last, the end of the array, in values.")
      .def_prop_ro("elements",
                   [](const RunnerHandle& self) { return to_tuple(self.runner().elements()); })
      .def_prop_ro("device", [](const RunnerHandle& self) { return self.runner().device(); })
      .def_prop_ro("modules",
                   [](const RunnerHandle& self) { return self.runner().modules().share(); });
}

}  // namespace cistern::python
