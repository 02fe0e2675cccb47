#include "core/cuda/driver.hpp"

#include <algorithm>

#include "cistern/core/error.hpp"
#include "core/cuda/runtime.hpp"
#include "os/library.hpp"

namespace cistern::detail::cuda {
namespace {

/// Every driver that can run this build knows the first release of its major version.
constexpr unsigned kAbiVersion = CUDA_VERSION / 1000 * 1000;

template <class Function>
void find(Function& function, const char* name, unsigned version = kAbiVersion) {
  void* address = nullptr;
  cudaDriverEntryPointQueryResult found{};
  check(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableDefault, &found),
        "load the CUDA driver");
  if (address == nullptr) throw Unavailable("the CUDA driver lacks ", name, "; update it");
  function = reinterpret_cast<Function>(address);
}

/// Leaves `function` null if the driver is older than `version`.
template <class Function>
void find_since(unsigned version, Function& function, const char* name) {
  int newest = 0;
  check(cudaDriverGetVersion(&newest), "load the CUDA driver");
  if (static_cast<unsigned>(newest) >= version)
    find(function, name, std::max(version, kAbiVersion));
}

Driver load() {
  Driver table{};
  find(table.get_error_name, "cuGetErrorName");
  find(table.get_error_string, "cuGetErrorString");
  find(table.device_get, "cuDeviceGet");
  find(table.device_get_attribute, "cuDeviceGetAttribute");
  find(table.primary_context_retain, "cuDevicePrimaryCtxRetain");
  find(table.primary_context_get_state, "cuDevicePrimaryCtxGetState");
  find(table.context_get_current, "cuCtxGetCurrent");
  find(table.context_set_current, "cuCtxSetCurrent");
  find(table.mem_get_granularity, "cuMemGetAllocationGranularity");
  find(table.mem_get_properties, "cuMemGetAllocationPropertiesFromHandle");
  find(table.mem_create, "cuMemCreate");
  find(table.mem_release, "cuMemRelease");
  find(table.mem_address_reserve, "cuMemAddressReserve");
  find(table.mem_address_free, "cuMemAddressFree");
  find(table.mem_map, "cuMemMap");
  find(table.mem_unmap, "cuMemUnmap");
  find(table.mem_set_access, "cuMemSetAccess");
  find(table.mem_export, "cuMemExportToShareableHandle");
  find(table.mem_import, "cuMemImportFromShareableHandle");
  find_since(12010, table.multicast_get_granularity, "cuMulticastGetGranularity");
  find_since(12010, table.multicast_create, "cuMulticastCreate");
  find_since(12010, table.multicast_add_device, "cuMulticastAddDevice");
  find_since(12010, table.multicast_bind, "cuMulticastBindMem");
  find_since(12010, table.multicast_unbind, "cuMulticastUnbind");
  find(table.module_load, "cuModuleLoadDataEx");
  find(table.module_unload, "cuModuleUnload");
  find(table.module_get_function, "cuModuleGetFunction");
  find(table.kernel_get_function, "cuKernelGetFunction");
  find(table.function_get_attribute, "cuFuncGetAttribute");
  find(table.function_set_attribute, "cuFuncSetAttribute");
  find_since(12040, table.function_get_parameter, "cuFuncGetParamInfo");
  find(table.launch_kernel, "cuLaunchKernel");
  find(table.launch_cooperative, "cuLaunchCooperativeKernel");
  find(table.resident_blocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  find(table.graph_add_kernel, "cuGraphAddKernelNode");
  find(table.graph_patch_kernel, "cuGraphExecKernelNodeSetParams");
  // The runtime lets go of the driver at exit, when static objects may have yet to free memory.
  const os::Library kept_loaded("cuda", 1);
  return table;
}

}  // namespace

const Driver& driver() {
  static const Driver table = load();
  return table;
}

void check(CUresult status, const char* operation) {
  if (status == CUDA_SUCCESS) return;
  if (status == CUDA_ERROR_OUT_OF_MEMORY) check(cudaErrorMemoryAllocation, operation);
  const char* name = nullptr;
  const char* meaning = nullptr;
  if (driver().get_error_name(status, &name) != CUDA_SUCCESS ||
      driver().get_error_string(status, &meaning) != CUDA_SUCCESS) {
    throw DeviceError(operation, ": CUDA reports error ", static_cast<int>(status));
  }
  throw DeviceError(operation, ": CUDA reports ", name, " (", meaning, ")");
}

CUdevice driver_device(Device gpu) {
  CUdevice device = 0;
  check(driver().device_get(&device, gpu.index()), "select a GPU");
  return device;
}

}  // namespace cistern::detail::cuda
