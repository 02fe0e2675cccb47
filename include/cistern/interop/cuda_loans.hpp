#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <list>
#include <mutex>

#include "cistern/interop/loans.hpp"

namespace cistern::detail {

/// Lends a GPU pool's memory in the order of streams that it does not own. Thread-safe.
///
/// A pool comes back to a stream long after a release, when its owner may have destroyed it. So the
/// pool sees only proxies, streams of our own that run nothing. A caller's stream waits for its
/// proxy after a loan begins, the proxy waits for it before one ends, and between calls it is never
/// touched. Any proxy would be correct; one for each stream keeps the streams independent.
class CudaLoans {
 public:
  explicit CudaLoans(const Pool& pool) : loans_(pool), gpu_(pool.device()) {
    if (gpu_.kind() != DeviceKind::Cuda) {
      throw InvalidArgument("CudaResource: the pool serves ", pool.location(),
                            "; pass a pool of a CUDA device");
    }
    const CurrentGpu current(gpu_);
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming));
  }
  CudaLoans(const CudaLoans&) = delete;
  CudaLoans& operator=(const CudaLoans&) = delete;
  ~CudaLoans() { cudaEventDestroy(event_); }

  /// For loans that are in no stream's order.
  Loans& unordered() { return loans_; }

  /// Memory for later work on each of `streams`. The first is expected to end the loan.
  void* lend(std::size_t size_bytes, std::size_t alignment,
             std::initializer_list<cudaStream_t> streams) {
    const CurrentGpu current(gpu_);
    for (cudaStream_t stream : streams) refuse_capture(stream);
    const std::lock_guard lock(mutex_);
    const StreamRef proxy = proxy_of(*streams.begin());
    void* address = loans_.lend(size_bytes, alignment, proxy);
    try {
      for (cudaStream_t stream : streams) order(native(proxy), stream);
    } catch (...) {
      loans_.end(address);
      throw;
    }
    return address;
  }

  /// Ends a loan after the work that `stream` has queued.
  void end(void* address, cudaStream_t stream) noexcept {
    try {
      const CurrentGpu current(gpu_);
      refuse_capture(stream);
      const std::lock_guard lock(mutex_);
      const StreamRef proxy = proxy_of(stream);
      order(stream, native(proxy));
      Buffer<std::byte> buffer = loans_.end(address);
      buffer.used_on(proxy);
    } catch (const std::exception&) {
      // Nothing tells when the block's last use is over, so it stays lent.
    }
  }

 private:
  struct Proxy {
    cudaStream_t of;  // Only ever compared.
    Stream stream;
  };

  /// Gives the default stream, and a new event, to the right GPU.
  class CurrentGpu {
   public:
    explicit CurrentGpu(Device gpu) : index_(gpu.index()) {
      check(cudaGetDevice(&previous_));
      if (previous_ != index_) check(cudaSetDevice(index_));
    }
    CurrentGpu(const CurrentGpu&) = delete;
    CurrentGpu& operator=(const CurrentGpu&) = delete;
    ~CurrentGpu() {
      if (previous_ != index_) cudaSetDevice(previous_);
    }

   private:
    int index_;
    int previous_ = 0;
  };

  static void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    cudaGetLastError();
    throw DeviceError("CudaResource: CUDA reports ", cudaGetErrorName(status), " (",
                      cudaGetErrorString(status), ")");
  }

  static void refuse_capture(cudaStream_t stream) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &capture));
    if (capture != cudaStreamCaptureStatusNone) {
      throw InvalidState("allocate: the stream is being captured; allocate before the capture");
    }
  }

  static cudaStream_t native(StreamRef stream) {
    return static_cast<cudaStream_t>(stream.native());
  }

  /// A wait is for the latest record at the time, so one event serves them all.
  void order(cudaStream_t earlier, cudaStream_t later) {
    check(cudaEventRecord(event_, earlier));
    check(cudaStreamWaitEvent(later, event_, 0));
  }

  /// Streams come and go unannounced, so past `kKept` the longest unused idle proxy changes hands.
  StreamRef proxy_of(cudaStream_t stream) {
    constexpr std::size_t kKept = 16;
    auto found = std::find_if(proxies_.begin(), proxies_.end(),
                              [&](const Proxy& proxy) { return proxy.of == stream; });
    if (found == proxies_.end() && proxies_.size() >= kKept) {
      found = std::find_if(proxies_.begin(), proxies_.end(),
                           [](const Proxy& proxy) { return proxy.stream.done(); });
    }
    if (found == proxies_.end()) found = proxies_.insert(found, Proxy{stream, Stream(gpu_)});
    found->of = stream;
    proxies_.splice(proxies_.end(), proxies_, found);
    return found->stream;
  }

  Loans loans_;
  Device gpu_;
  std::mutex mutex_;
  cudaEvent_t event_ = nullptr;
  std::list<Proxy> proxies_;  // The latest used is last.
};

}  // namespace cistern::detail
