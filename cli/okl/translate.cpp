#include "okl/translate.hpp"

#include <fmt/core.h>

#include "cistern/partition/okl.hpp"
#include "console.hpp"
#include "paths.hpp"
#include "usage_error.hpp"

namespace cistern::cli::okl {
namespace {

/// The oldest that Cistern supports, so that what compiles here runs on any GPU.
constexpr int kCapabilityWithoutGpu = 75;

KernelSource read_source(const Request& request) {
  KernelSource source = read_kernel_source(path_of(request.file), "");
  for (const std::string& folder : request.include_folders) {
    source.include_folders.push_back(path_of(folder));
  }
  for (const std::string& define : request.defines) {
    const std::size_t equals = define.find('=');
    source.defines[define.substr(0, equals)] =
        equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  return source;
}

void compile(const OklTranslation& translation, DeviceKind target) {
  ModuleCache modules(Device::cpu());
  for (const KernelSource& launch : translation.launches) {
    if (target == DeviceKind::Cpu) {
      modules.compile(launch);
    } else {
      const Device best = Device::best();
      modules.cubin(launch,
                    best.is_cpu() ? kCapabilityWithoutGpu : best.properties().compute_capability);
    }
  }
}

}  // namespace

void translate(const Request& request) {
  if (request.target != "cpu" && request.target != "cuda")
    throw UsageError("--target is '", request.target, "'; use cpu or cuda");
  const DeviceKind target = request.target == "cpu" ? DeviceKind::Cpu : DeviceKind::Cuda;
  require_standard_output();
  KernelSource source = read_source(request);
  std::vector<std::string> names;
  check_usage([&] { names = okl_kernel_names(source); });
  if (!request.kernel.empty()) names = {request.kernel};
  if (names.empty())
    throw FormatError(request.file, ": it has no @kernel, or none with these defines");

  std::string result;
  for (const std::string& name : names) {
    source.entry = name;
    const OklTranslation translation = translate_okl(source, target);
    if (request.compile) {
      compile(translation, target);
      print_result(fmt::format("{}: compiled for {}\n", name, request.target));
    } else {
      result += fmt::format("{}// {}, for {}\n{}", result.empty() ? "" : "\n", name, request.target,
                            translation.text);
    }
  }
  print_result(result);
}

}  // namespace cistern::cli::okl
