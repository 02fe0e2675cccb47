#pragma once

#include <cuda.h>

#include "cistern/core/device.hpp"

namespace cistern::detail::cuda {

/// The functions of CUDA's driver that its runtime has no match for. Linking them would keep a
/// program from starting on a machine with no driver.
struct Driver {
  decltype(&cuGetErrorName) get_error_name;
  decltype(&cuGetErrorString) get_error_string;
  decltype(&cuDeviceGet) device_get;
  decltype(&cuDeviceGetAttribute) device_get_attribute;
  decltype(&cuDevicePrimaryCtxRetain) primary_context_retain;
  decltype(&cuDevicePrimaryCtxGetState) primary_context_get_state;
  decltype(&cuCtxGetCurrent) context_get_current;
  decltype(&cuCtxSetCurrent) context_set_current;
  decltype(&cuMemGetAllocationGranularity) mem_get_granularity;
  decltype(&cuMemGetAllocationPropertiesFromHandle) mem_get_properties;
  decltype(&cuMemCreate) mem_create;
  decltype(&cuMemRelease) mem_release;
  decltype(&cuMemAddressReserve) mem_address_reserve;
  decltype(&cuMemAddressFree) mem_address_free;
  decltype(&cuMemMap) mem_map;
  decltype(&cuMemUnmap) mem_unmap;
  decltype(&cuMemSetAccess) mem_set_access;
  decltype(&cuMemExportToShareableHandle) mem_export;
  decltype(&cuMemImportFromShareableHandle) mem_import;
  // These five are null before CUDA 12.1.
  decltype(&cuMulticastGetGranularity) multicast_get_granularity;
  decltype(&cuMulticastCreate) multicast_create;
  decltype(&cuMulticastAddDevice) multicast_add_device;
  decltype(&cuMulticastBindMem) multicast_bind;
  decltype(&cuMulticastUnbind) multicast_unbind;
  decltype(&cuModuleLoadDataEx) module_load;
  decltype(&cuModuleUnload) module_unload;
  decltype(&cuModuleGetFunction) module_get_function;
  decltype(&cuKernelGetFunction) kernel_get_function;
  decltype(&cuFuncGetAttribute) function_get_attribute;
  decltype(&cuFuncSetAttribute) function_set_attribute;
  decltype(&cuFuncGetParamInfo) function_get_parameter;  ///< Null before CUDA 12.4.
  decltype(&cuLaunchKernel) launch_kernel;
  decltype(&cuLaunchCooperativeKernel) launch_cooperative;
  decltype(&cuOccupancyMaxActiveBlocksPerMultiprocessor) resident_blocks;
  decltype(&cuGraphAddKernelNode) graph_add_kernel;
  decltype(&cuGraphExecKernelNodeSetParams) graph_patch_kernel;
};

/// Filled on first use, which needs a driver. Every call of the driver goes through it.
const Driver& driver();

/// Throws `OutOfMemory` or `DeviceError` unless `status` is success.
void check(CUresult status, const char* operation);

CUdevice driver_device(Device gpu);

}  // namespace cistern::detail::cuda
