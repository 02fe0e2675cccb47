#include "core/cuda/cuda_stream.hpp"

#include "cistern/core/error.hpp"
#include "core/counting.hpp"
#include "core/cuda/captured_graph.hpp"
#include "core/cuda/cuda_event.hpp"
#include "core/cuda/fault_slots.hpp"

namespace cistern::detail::cuda {
namespace {

struct HostTask {
  StreamState* stream;
  std::function<void()> function;

  static void CUDART_CB run_once(void* address) {
    const std::unique_ptr<HostTask> task(static_cast<HostTask*>(address));
    try {
      task->function();
    } catch (...) {
      task->stream->keep_exception(std::current_exception());
    }
  }
};

class CudaStream final : public StreamState {
 public:
  CudaStream(Device device, cudaStream_t stream, bool foreign)
      : StreamState(device, foreign), stream_(stream) {}

  void* native() const override { return stream_; }

  void submit(std::function<void()> function) override {
    refuse_while_recording("submit");
    const DeviceScope scope(device());
    auto task = std::make_unique<HostTask>(HostTask{this, std::move(function)});
    check(cudaLaunchHostFunc(stream_, &HostTask::run_once, task.get()), "submit");
    static_cast<void>(task.release());
  }

  void wait_for(const std::shared_ptr<EventState>& event) override {
    if (auto* on_gpu = dynamic_cast<CudaEvent*>(event.get())) {
      const DeviceScope scope(device());
      on_gpu->hold_back(stream_);
    } else if (!event->done()) {
      // Waiting in a host function would stall the thread that all streams' host functions share.
      count_host_wait();
      event->block();
    }
  }

  void launch(const std::shared_ptr<Captured>& work) override {
    const DeviceScope scope(device());
    static_cast<CapturedGraph&>(*work).launch(stream_);
  }

  bool idle() override {
    const DeviceScope scope(device());
    const cudaError_t status = cudaStreamQuery(stream_);
    if (status == cudaErrorNotReady) return false;
    check(status, "done");
    return true;
  }

  bool runs_inline() const override { return false; }

 private:
  std::shared_ptr<EventState> queue_event() override {
    const DeviceScope scope(device());
    if (foreign()) {
      refuse_foreign_capture();
      // An event is work for the GPU, which would have to switch to this process for it.
      if (idle()) return past_event();
    }
    auto event = std::make_shared<CudaEvent>(device());
    event->record(stream_);
    return event;
  }

  void refuse_foreign_capture() const {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream_, &capture), "mark");
    if (capture != cudaStreamCaptureStatusNone) {
      throw InvalidState("mark: the wrapped stream is in a capture of its own; use record");
    }
  }

  void block() override {
    const DeviceScope scope(device());
    check(cudaStreamSynchronize(stream_), "wait");
  }

  void release_queue() noexcept override {
    if (foreign()) return;
    const DeviceScope scope(device());
    cudaStreamDestroy(stream_);
  }

  // Relaxed, so that this and other threads may go on allocating and waiting on other streams.
  void begin_capture() override {
    const DeviceScope scope(device());
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "record");
  }

  std::shared_ptr<Captured> end_capture() override {
    const DeviceScope scope(device());
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream_, &graph), "record");
    return std::make_shared<CapturedGraph>(device(), graph);
  }

  std::shared_ptr<Fault> make_fault_memory() override {
    const DeviceScope scope(device());
    return pinned_fault_slot();
  }

  cudaStream_t stream_;
};

}  // namespace

std::shared_ptr<StreamState> make_cuda_stream(Device device, cudaStream_t native, bool foreign) {
  return std::make_shared<CudaStream>(device, native, foreign);
}

}  // namespace cistern::detail::cuda
