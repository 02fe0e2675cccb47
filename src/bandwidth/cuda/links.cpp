#include <stdexcept>

#include "bandwidth/gpu.hpp"
#include "core/cuda/runtime.hpp"
#include "os/library.hpp"

namespace cistern::detail::cuda {
namespace {

constexpr unsigned kMostNvlinks = 36;

int attribute_of(Device gpu, cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, gpu.index()), "query a GPU");
  return value;
}

/// NVML comes with the driver, and its header with only some toolkits. It knows the links of a GPU
/// whose files a sandbox hides. Its functions return 0 for success.
void ask_nvml(bandwidth::Endpoint& endpoint) {
  const os::Library nvml("nvidia-ml", 1);
  const auto call = [&](const char* name, auto... arguments) {
    const auto function = nvml.find<int (*)(decltype(arguments)...)>(name);
    return function != nullptr && function(arguments...) == 0;
  };
  if (!call("nvmlInit_v2")) return;
  if (void* gpu = nullptr;
      call("nvmlDeviceGetHandleByPciBusId_v2", endpoint.pci_address.c_str(), &gpu)) {
    const auto read = [&](const char* name, int& field) {
      if (unsigned value = 0; call(name, gpu, &value)) field = static_cast<int>(value);
    };
    read("nvmlDeviceGetMaxPcieLinkGeneration", endpoint.pcie_generation);
    read("nvmlDeviceGetCurrPcieLinkWidth", endpoint.link_width);
    read("nvmlDeviceGetMaxPcieLinkWidth", endpoint.max_link_width);
    for (unsigned link = 0; link < kMostNvlinks; ++link) {
      if (int up = 0; call("nvmlDeviceGetNvLinkState", gpu, link, &up) && up == 1)
        ++endpoint.nvlinks;
    }
  }
  call("nvmlShutdown");
}

}  // namespace

bool describe_links(Device gpu, bandwidth::Endpoint& endpoint) {
  try {
    ask_nvml(endpoint);
  } catch (const std::runtime_error&) {
    // There is no NVML, as on a Jetson, so the system's own figures stand.
  }
  // The clock is in kHz, and each pin moves two bits in its cycle.
  endpoint.memory_bytes_per_second = attribute_of(gpu, cudaDevAttrMemoryClockRate) * 1e3 * 2 *
                                     attribute_of(gpu, cudaDevAttrGlobalMemoryBusWidth) / 8;
  // Only a GPU with a coherent link, such as a Grace Hopper's, uses the host's page tables.
  return attribute_of(gpu, cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0;
}

}  // namespace cistern::detail::cuda
