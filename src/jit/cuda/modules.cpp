#include <array>

#include "core/cuda/runtime.hpp"
#include "jit/compiler.hpp"
#include "jit/cuda/cuda_launch.hpp"
#include "memory/keepsake.hpp"

namespace cistern::detail {
namespace {

using cuda::check;
using cuda::DeviceScope;
using cuda::driver;

std::uint32_t attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  check(driver().function_get_attribute(&value, which, function), "load a kernel");
  return static_cast<std::uint32_t>(value);
}

std::vector<Parameter> sizes_of_parameters(CUfunction function) {
  if (driver().function_get_parameter == nullptr) {
    throw Unavailable("load: checking a file's kernel needs a driver of CUDA 12.4; update it");
  }
  std::vector<Parameter> parameters;
  for (std::size_t offset = 0, size = 0;
       driver().function_get_parameter(function, parameters.size(), &offset, &size) ==
       CUDA_SUCCESS;) {
    parameters.push_back({.size_bytes = size});
  }
  return parameters;
}

/// Requires a `DeviceScope`.
Kernel describe(Device gpu, CUfunction function, const ParameterCode* codes,
                const std::string& name, Buffer<std::byte> code) {
  // Beyond 48 KiB, dynamic shared memory has to be asked for.
  const auto shared_bytes =
      static_cast<std::uint32_t>(cuda::properties(gpu).sharedMemPerBlockOptin) -
      attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  check(driver().function_set_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        static_cast<int>(shared_bytes)),
        "load a kernel");
  return Function::seal(
      {.device = gpu,
       .name = name,
       .parameters = codes != nullptr ? decode_parameters(codes) : sizes_of_parameters(function),
       .cuda_function = function,
       .max_threads = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
       .max_shared_bytes = shared_bytes,
       .code = std::move(code)});
}

CUmodule load_module(Device gpu, const std::string& image, const std::string& name) {
  std::array<char, 8192> log = {};
  std::array options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUmodule loaded = nullptr;
  const CUresult status =
      driver().module_load(&loaded, image.c_str(), options.size(), options.data(), values.data());
  if (status == CUDA_ERROR_NO_BINARY_FOR_GPU) {
    throw CompileError("load ", name, ": the code is not for compute capability ",
                       gpu.properties().compute_capability, "; build it for that, or as PTX");
  }
  if (status == CUDA_ERROR_INVALID_PTX || status == CUDA_ERROR_INVALID_IMAGE ||
      status == CUDA_ERROR_INVALID_SOURCE || status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
    throw CompileError("load ", name, ": the driver refuses the code\n", log.data());
  }
  check(status, "load a kernel");
  return loaded;
}

}  // namespace

Kernel load_on_cuda(Device gpu, const Binary& binary, const std::string& name) {
  const DeviceScope scope(gpu);
  CUmodule loaded = load_module(gpu, binary.image, name);
  Buffer<std::byte> code = keepsake([gpu, loaded] {
    const DeviceScope unloading(gpu);
    driver().module_unload(loaded);
  });
  CUfunction function = nullptr;
  const CUresult status = driver().module_get_function(&function, loaded, binary.symbol.c_str());
  if (status == CUDA_ERROR_NOT_FOUND) {
    throw CompileError("load ", name, ": the code has no such kernel; declare it __global__ and, ",
                       "in a file, extern \"C\" or else give its mangled name");
  }
  check(status, "load a kernel");
  return describe(gpu, function, binary.codes.empty() ? nullptr : binary.codes.data(), name,
                  std::move(code));
}

Kernel adopt_cuda_kernel(Device gpu, void* kernel, const ParameterCode* codes,
                         const std::string& name) {
  if (gpu.kind() != DeviceKind::Cuda) {
    throw InvalidArgument("cuda_kernel: ", gpu, " is not a CUDA GPU; see cpu_kernel");
  }
  const DeviceScope scope(gpu);
  CUfunction function = nullptr;
  check(driver().kernel_get_function(&function, static_cast<CUkernel>(kernel)), "cuda_kernel");
  return describe(gpu, function, codes, name, {});
}

std::size_t resident_blocks(const Kernel& kernel, std::uint32_t threads,
                            std::uint32_t shared_bytes) {
  const DeviceScope scope(kernel.device());
  int blocks = 0;
  check(driver().resident_blocks(&blocks,
                                 static_cast<CUfunction>(Function::of(kernel)->cuda_function),
                                 static_cast<int>(threads), shared_bytes),
        "size a launch");
  return static_cast<std::size_t>(blocks) * cuda::properties(kernel.device()).multiProcessorCount;
}

void queue_on_cuda(const Launch& launch, StreamRef stream) {
  const DeviceScope scope(stream.device());
  const cuda::KernelParameters parameters(launch);
  const CUDA_KERNEL_NODE_PARAMS& all = parameters.get();
  if (launch.cooperative) {
    return check(
        driver().launch_cooperative(all.func, all.gridDimX, all.gridDimY, all.gridDimZ,
                                    all.blockDimX, all.blockDimY, all.blockDimZ, all.sharedMemBytes,
                                    cuda::native(stream), all.kernelParams),
        "launch a kernel whose blocks wait for each other");
  }
  check(driver().launch_kernel(all.func, all.gridDimX, all.gridDimY, all.gridDimZ, all.blockDimX,
                               all.blockDimY, all.blockDimZ, all.sharedMemBytes,
                               cuda::native(stream), all.kernelParams, nullptr),
        "launch a kernel");
}

}  // namespace cistern::detail
