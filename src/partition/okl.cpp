#include "cistern/partition/okl.hpp"

#include "partition/program.hpp"

namespace cistern {

OklKernel::OklKernel(ModuleCache& modules, const KernelSource& source)
    : program_(std::make_shared<detail::OklProgram>(
          detail::okl::translate(source, detail::setting_for(modules.device())), source, modules,
          std::span<const std::size_t>())) {}

void OklKernel::launch(std::span<const Argument> arguments, StreamRef stream) const {
  program_->launch(arguments, stream);
}

Device OklKernel::device() const { return program_->device(); }

const std::string& OklKernel::name() const { return program_->name(); }

std::string OklKernel::source() const { return program_->translation().readable(); }

OklTranslation translate_okl(const KernelSource& source, DeviceKind target) {
  if (target == DeviceKind::Vulkan)
    throw InvalidArgument("okl: the target is the CPU or CUDA, not Vulkan");
  // Without a MATMUL, the code is the same for every GPU.
  constexpr int kAnyCapability = 75;
  const auto translation = detail::okl::translate(
      source, {.compute_capability = target == DeviceKind::Cuda ? kAnyCapability : 0});
  OklTranslation result = {translation.readable()};
  for (const detail::okl::Stage& stage : translation.stages)
    result.launches.push_back(translation.unit(stage, source));
  return result;
}

std::vector<std::string> okl_kernel_names(const KernelSource& source) {
  return detail::okl::kernel_names(source);
}

}  // namespace cistern
