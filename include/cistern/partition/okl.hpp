#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cistern/jit/module_cache.hpp"

namespace cistern {

namespace detail {
class OklProgram;
}

/// A kernel in OCCA's language, which takes its own arguments and needs no grid. Copies share the
/// code. Thread-safe.
class OklKernel {
 public:
  /// Blocking. Translates and compiles the `@kernel` that `source.entry` names, for the cache's
  /// device. Throws `CompileError`, with the file and line, for what it cannot translate.
  OklKernel(ModuleCache& modules, const KernelSource& source);

  // With no move operations, no kernel is ever empty.
  OklKernel(const OklKernel&) = default;
  OklKernel& operator=(const OklKernel&) = default;

  /// Recordable. The arguments are checked as `Kernel::launch` checks them.
  void launch(std::span<const Argument> arguments, StreamRef stream) const;
  void launch(std::initializer_list<Argument> arguments, StreamRef stream) const {
    launch(std::span(arguments), stream);
  }

  Device device() const;
  const std::string& name() const;

  /// The C++ that it has become.
  std::string source() const;

 private:
  std::shared_ptr<const detail::OklProgram> program_;
};

struct OklTranslation {
  std::string text;  ///< For reading: it leaves out the support code.

  /// For a `ModuleCache` to compile: one for each of the kernel's outermost loops.
  std::vector<KernelSource> launches;
};

/// Blocking. What `OklKernel` would compile for the CPU or for CUDA. It needs no GPU.
OklTranslation translate_okl(const KernelSource& source, DeviceKind target);

/// Blocking. The names of the `@kernel`s in `source`, whatever its entry.
std::vector<std::string> okl_kernel_names(const KernelSource& source);

}  // namespace cistern
