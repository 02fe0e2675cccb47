#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>

#include "arrays/work.hpp"
#include "cistern/partition/okl.hpp"
#include "core/devices.hpp"

namespace cistern::python {
namespace {

using Path = std::filesystem::path;
using Words = std::optional<std::vector<std::string>>;
using Arguments = Hinted<"collections.abc.Sequence[cistern._types.ArrayLike | float]">;

Dim3 to_dim3(const ShapeLike& sizes) {
  const Shape shape = to_shape(sizes);
  std::array<std::uint32_t, 3> axes = {1, 1, 1};
  if (shape.rank() > axes.size() ||
      std::ranges::any_of(shape.extents(), [](std::size_t size) { return size > UINT32_MAX; })) {
    throw InvalidArgument("grid: ", shape, " is not up to three sizes of 32 bits");
  }
  std::ranges::copy(shape.extents(), axes.begin());
  return {axes[0], axes[1], axes[2]};
}

std::vector<Argument> to_arguments(const Arguments& given, Work& work) {
  if (!nb::isinstance<nb::list>(given) && !nb::isinstance<nb::tuple>(given)) {
    throw_wrong_type("a list of arguments", given);
  }
  std::vector<Argument> arguments;
  for (const nb::handle item : given) {
    if (const std::optional<Number> number = as_number(item)) {
      std::visit([&](auto value) { arguments.emplace_back(value); }, *number);
      continue;
    }
    const Array array = work.may_write(to_array(item));
    if (!array.shape().dense()) {
      throw InvalidArgument("launch: argument ", arguments.size() + 1, " is ", array.shape(),
                            ", and a kernel sees no strides; pass a contiguous array");
    }
    visit_dtype(scalar_of(array.view.type()), [&]<class T>(T) {
      array.with_view<T>([&](const auto& view) { arguments.emplace_back(view.memory()); });
    });
  }
  return arguments;
}

void make_source(KernelSource* self, std::string text, std::string entry, std::string file,
                 int line, const std::optional<std::map<std::string, std::string>>& defines,
                 const std::optional<std::vector<Path>>& include_folders, const Words& host_options,
                 const Words& cuda_options) {
  const auto or_empty = []<class T>(const std::optional<T>& list) { return list.value_or(T()); };
  new (self) KernelSource{
      std::move(text),   std::move(entry),          std::move(file),        line,
      or_empty(defines), or_empty(include_folders), or_empty(host_options), or_empty(cuda_options)};
}

void bind_sources(nb::module_& module) {
  nb::class_<KernelSource>(module, "KernelSource",
                           "C++ or OKL text to compile at run time, and its kernel's name.")
      .def("__init__", &make_source, "text"_a, "entry"_a = "", nb::kw_only(), "file"_a = "",
           "line"_a = 1, "defines"_a = nb::none(), "include_folders"_a = nb::none(),
           "host_options"_a = nb::none(), "cuda_options"_a = nb::none())
      .def_ro("text", &KernelSource::text)
      .def_ro("entry", &KernelSource::entry);
  module.def("read_kernel_source", &read_kernel_source, "path"_a, "entry"_a = "", NoGil(),
             "The text of a file, with its folder as an include folder.");

  nb::class_<Grid>(module, "Grid", "The threads of a launch, as CUDA counts them.")
      .def(
          "__init__",
          [](Grid* self, const ShapeLike& blocks, const ShapeLike& threads,
             std::uint32_t shared_bytes) {
            new (self) Grid{to_dim3(blocks), to_dim3(threads), shared_bytes};
          },
          "blocks"_a = 1, "threads"_a = 1, "shared_bytes"_a = 0)
      .def_static("cover", &Grid::cover, "items"_a, "block_threads"_a = 256,
                  "A thread for each item.");
}

void bind_cache(nb::module_& module) {
  result_class<ModuleCacheStats>(module, "ModuleCacheStats",
                                 "Where a cache's kernels have come from.")
      .def_ro("compilations", &ModuleCacheStats::compilations)
      .def_ro("disk_hits", &ModuleCacheStats::disk_hits)
      .def_ro("memory_hits", &ModuleCacheStats::memory_hits)
      .def_ro("disk_problem", &ModuleCacheStats::disk_problem);

  const ModuleCacheOptions usual;
  nb::class_<ModuleCache>(module, "ModuleCache",
                          "Compiles kernels for the CPU or one CUDA GPU, and remembers them.")
      .def(
          "__init__",
          [](ModuleCache* self, const DeviceLike& device, const std::optional<Path>& folder,
             std::size_t disk_limit_bytes, std::size_t memory_limit_kernels,
             const std::string& host_compiler) {
            new (self) ModuleCache(to_device(device), {folder.value_or(""), disk_limit_bytes,
                                                       memory_limit_kernels, host_compiler});
          },
          "device"_a, nb::kw_only(), "folder"_a = nb::none(),
          "disk_limit_bytes"_a = usual.disk_limit_bytes,
          "memory_limit_kernels"_a = usual.memory_limit_kernels, "host_compiler"_a = "")
      .def(
          "compile",
          [](const ModuleCache& self, const KernelSource& source) {
            return abandonable(
                [cache = self.share(), source]() mutable { return cache.compile(source); });
          },
          "source"_a, "Raises `CompileError` with the compiler's messages.")
      .def("load", &ModuleCache::load, "path"_a, "entry"_a, NoGil(),
           "A kernel from PTX, a cubin or a fatbin.")
      .def("stats", &ModuleCache::stats, "Where its kernels have come from.")
      .def_prop_ro("device", &ModuleCache::device);
}

}  // namespace

void bind_kernels(nb::module_& module) {
  bind_sources(module);
  nb::class_<Kernel>(module, "Kernel", "A kernel that is loaded on a device.")
      .def(
          "launch",
          [](const Kernel& self, const Grid& grid, const Arguments& given,
             const StreamLike& stream) {
            Work work;
            const std::vector<Argument> arguments = to_arguments(given, work);
            work.queue(stream, self.device(),
                       [&](StreamRef queue) { self.launch(grid, arguments, queue); });
          },
          "grid"_a, "arguments"_a, "stream"_a = nb::none(),
          "Takes dense arrays and numbers, which are checked against its parameters.")
      .def_prop_ro("device", &Kernel::device)
      .def_prop_ro("name", &Kernel::name)
      .def("signature", &Kernel::signature, "Its name and the types of its parameters.");
  bind_cache(module);

  nb::class_<OklKernel>(module, "OklKernel", "A kernel in OCCA's language, which needs no grid.")
      .def(
          "__init__",
          [](OklKernel* self, const ModuleCache& modules, const KernelSource& source) {
            new (self) OklKernel(abandonable(
                [cache = modules.share(), source]() mutable { return OklKernel(cache, source); }));
          },
          "modules"_a, "source"_a)
      .def(
          "launch",
          [](const OklKernel& self, const Arguments& given, const StreamLike& stream) {
            Work work;
            const std::vector<Argument> arguments = to_arguments(given, work);
            work.queue(stream, self.device(),
                       [&](StreamRef queue) { self.launch(arguments, queue); });
          },
          "arguments"_a, "stream"_a = nb::none(), "As `Kernel.launch`.")
      .def_prop_ro("device", &OklKernel::device)
      .def_prop_ro("name", &OklKernel::name)
      .def("source", &OklKernel::source, "The C++ that it has become.");
}

}  // namespace cistern::python
