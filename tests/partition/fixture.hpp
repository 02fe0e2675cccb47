#pragma once

#include <fmt/core.h>

#include <numeric>

#include "cistern/memory/transfer.hpp"
#include "cistern/partition/okl.hpp"
#include "cistern/partition/runner.hpp"
#include "support/backends.hpp"

namespace cistern::test {

template <class T = double>
using Partitions = std::vector<std::vector<T>>;

/// Small integers in no order, whose sums are exact in every type.
template <class T = double>
std::vector<T> scattered(std::size_t count, std::size_t seed = 0) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = static_cast<T>(static_cast<int>((i + seed * 31 + 1) * 2654435761U % 201) - 100);
  return values;
}

template <class T = double>
Partitions<T> scattered(const std::vector<std::size_t>& elements, std::size_t each,
                        std::size_t seed = 0) {
  Partitions<T> partitions;
  for (const std::size_t count : elements) partitions.push_back(scattered<T>(count * each, ++seed));
  return partitions;
}

/// Whether NVRTC is there. Throws if it refuses the source.
inline bool compiles_for_cuda(const KernelSource& unit, int capability = 90) {
  try {
    return !ModuleCache(Device::cpu()).cubin(unit, capability).empty();
  } catch (const Unavailable&) {
    return false;
  }
}

/// A kernel `k` that runs `body` for each partition.
inline KernelSource for_each_partition(std::string_view body) {
  return {fmt::format("@kernel void k(KERNEL_PARAMETERS) {{\n  for (int part = 0; part < NPART; "
                      "++part; @outer) {{\n{}\n  }}\n}}",
                      body),
          "k"};
}

class OklFixture : public EveryBackend {
 protected:
  /// The kernel `k`. A run on the CPU also has its CUDA code compiled, which needs no GPU.
  OklKernel compile(KernelSource source) {
    if (source.entry.empty()) source.entry = "k";
    for (const KernelSource& unit : translate_okl(source, DeviceKind::Cuda).launches) {
      if (!on_gpu()) compiles_for_cuda(unit);
    }
    ModuleCache modules(device());
    return {modules, source};
  }

  template <class T = double>
  Buffer<T> zeros(std::size_t count) {
    return to_device(std::vector<T>(count));
  }
};

}  // namespace cistern::test
