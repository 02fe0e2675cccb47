#include "graph/library/cuda/fft.hpp"

#include <cufftXt.h>

#include "cistern/memory/copy.hpp"
#include "core/cuda/runtime.hpp"
#include "core/cuda/toolkit.hpp"
#include "memory/keepsake.hpp"

namespace cistern::detail::graph {
namespace {

struct FftApi {
  FftApi() {
    const os::Library library = cuda::toolkit_library("cufft", CUFFT_VER_MAJOR);
    cuda::find_in(library, create, "cufftCreate");
    cuda::find_in(library, destroy, "cufftDestroy");
    cuda::find_in(library, set_auto_allocation, "cufftSetAutoAllocation");
    cuda::find_in(library, make_plan, "cufftMakePlanMany64");
    cuda::find_in(library, set_stream, "cufftSetStream");
    cuda::find_in(library, set_work_area, "cufftSetWorkArea");
    cuda::find_in(library, execute, "cufftXtExec");
  }

  decltype(&cufftCreate) create;
  decltype(&cufftDestroy) destroy;
  decltype(&cufftSetAutoAllocation) set_auto_allocation;
  decltype(&cufftMakePlanMany64) make_plan;
  decltype(&cufftSetStream) set_stream;
  decltype(&cufftSetWorkArea) set_work_area;
  decltype(&cufftXtExec) execute;
};

const FftApi& fft_api() {
  static const FftApi table;
  return table;
}

void check(cufftResult status) {
  if (status == CUFFT_ALLOC_FAILED) throw OutOfMemory("cuFFT has no room for its plan");
  if (status != CUFFT_SUCCESS) throw DeviceError("cuFFT reports error ", static_cast<int>(status));
}

cufftType type_of(const FftPlan& plan) {
  const bool single = plan.dtype == DType::Float32;
  if (plan.kind == FftKind::RealForward) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (plan.kind == FftKind::RealInverse) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

}  // namespace

Fft::Fft(Device gpu, const FftPlan& plan)
    : kind_(plan.kind), complex_bytes_(2 * size_bytes(plan.dtype)) {
  check(fft_api().create(&handle_));
  life_ = keepsake([gpu, handle = handle_] {
    const cuda::DeviceScope scope(gpu);
    fft_api().destroy(handle);
  });
  check(fft_api().set_auto_allocation(handle_, 0));
  std::vector<long long> extents(plan.extents.begin(), plan.extents.end());
  check(fft_api().make_plan(handle_, static_cast<int>(extents.size()), extents.data(), nullptr, 1,
                            0, nullptr, 1, 0, type_of(plan), static_cast<long long>(plan.batch),
                            &work_bytes_));
  if (kind_ == FftKind::RealInverse) {
    copy_bytes_ = (plan.batch * plan.spectrum_size() * complex_bytes_ + 255) / 256 * 256;
  }
}

void Fft::run(View<const std::byte> in, View<std::byte> out, View<std::byte> workspace,
              StreamRef stream) const {
  for (const void* data :
       {static_cast<const void*>(in.data()), static_cast<const void*>(out.data())}) {
    if (reinterpret_cast<std::uintptr_t>(data) % complex_bytes_ != 0) {
      throw InvalidArgument("cuFFT needs arrays that are aligned to ", complex_bytes_, " bytes");
    }
  }
  life_.used_on(stream);
  if (copy_bytes_ != 0) copy(in, workspace.slice(0, in.size()), stream);
  check(fft_api().set_stream(handle_, cuda::native(stream)));
  if (work_bytes_ != 0) check(fft_api().set_work_area(handle_, workspace.data() + copy_bytes_));
  const bool forward = kind_ == FftKind::Forward || kind_ == FftKind::RealForward;
  check(fft_api().execute(handle_,
                          copy_bytes_ != 0 ? workspace.data() : const_cast<std::byte*>(in.data()),
                          out.data(), forward ? CUFFT_FORWARD : CUFFT_INVERSE));
}

}  // namespace cistern::detail::graph
