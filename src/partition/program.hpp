#pragma once

#include "cistern/jit/module_cache.hpp"
#include "partition/scheduler.hpp"

namespace cistern::detail {

/// The compiled stages of one OKL kernel. Thread-safe.
class OklProgram {
 public:
  /// Blocking. `elements` is the runner's, or empty.
  OklProgram(okl::Translation translation, const KernelSource& source, ModuleCache& modules,
             std::span<const std::size_t> elements);

  /// Recordable. Queues all the stages or, if it throws `InvalidArgument`, none.
  void launch(std::span<const Argument> arguments, StreamRef stream) const;

  const okl::Translation& translation() const { return translation_; }
  const std::string& name() const { return translation_.tree->kernel->name; }
  Device device() const { return stages_.front().kernel.device(); }

  /// Those of the OKL.
  std::span<const Parameter> parameters() const;

 private:
  struct CompiledStage {
    Kernel kernel;
    Scheduler scheduler;
  };

  void require_apart(std::span<const Argument> arguments) const;

  const okl::Translation translation_;
  std::vector<std::pair<std::size_t, std::size_t>> apart_;  // Parameters: one steady, one written.
  std::vector<CompiledStage> stages_;
};

/// With nothing of a runner.
okl::Setting setting_for(Device device);

}  // namespace cistern::detail
