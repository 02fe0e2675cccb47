#pragma once

#include "core/cuda/runtime.hpp"
#include "core/stream_state.hpp"

namespace cistern::detail::cuda {

/// Owns an event of the current GPU.
class CudaEvent final : public EventState {
 public:
  CudaEvent() {
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "create an event");
  }
  CudaEvent(const CudaEvent&) = delete;
  CudaEvent& operator=(const CudaEvent&) = delete;
  ~CudaEvent() override { cudaEventDestroy(event_); }

  void record(cudaStream_t stream) { check(cudaEventRecord(event_, stream), "record an event"); }

  /// Makes `stream` wait for the latest `record`, whatever is recorded afterwards.
  void hold_back(cudaStream_t stream) {
    check(cudaStreamWaitEvent(stream, event_), "wait for an event");
  }

  bool done() override {
    const cudaError_t status = cudaEventQuery(event_);
    if (status == cudaErrorNotReady) return false;
    check(status, "query an event");
    return true;
  }

  void block() override { check(cudaEventSynchronize(event_), "wait for an event"); }

 private:
  cudaEvent_t event_ = nullptr;
};

}  // namespace cistern::detail::cuda
