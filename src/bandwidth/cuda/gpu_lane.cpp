#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <thread>

#include "bandwidth/cuda/kernels.hpp"
#include "bandwidth/gpu.hpp"
#include "cistern/memory/buffer.hpp"
#include "cistern/memory/copy.hpp"
#include "core/cuda/runtime.hpp"

namespace cistern::detail::cuda {
namespace {

/// The passes that a GPU has queued at once. A call that finds the driver's queue full waits for
/// room, which behind the latch would never come; that takes about a thousand entries.
constexpr int kMostQueued = 256;

class TimedEvent {
 public:
  explicit TimedEvent(Device gpu) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "create an event");
    event_.reset(event, [gpu](cudaEvent_t made) {
      const DeviceScope scope(gpu);
      cudaEventDestroy(made);
    });
  }

  void record(StreamRef stream) {
    check(cudaEventRecord(event_.get(), native(stream)), "bandwidth");
  }
  void hold_back(StreamRef stream) {
    check(cudaStreamWaitEvent(native(stream), event_.get()), "bandwidth");
  }

  /// Nothing until it has passed.
  std::optional<double> seconds_since(const TimedEvent& start) const {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status == cudaErrorNotReady) return std::nullopt;
    check(status, "bandwidth");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()), "bandwidth");
    return milliseconds / 1e3;
  }

 private:
  std::shared_ptr<CUevent_st> event_;
};

/// One copy on a stream of its own.
struct Track {
  struct Batch {
    TimedEvent end;
    std::int64_t passes;  ///< Up to its end.
  };

  LaneCopy copy;
  Stream stream;
  std::deque<Batch> flying;
  std::int64_t batch = 1;
  std::int64_t share = 0;
  std::int64_t queued = 0;
  std::int64_t landed = 0;
  std::int64_t counted = 0;
  double seconds = 0;  ///< Of those that are counted.
};

/// One kernel spins at the latch, and all streams wait for the event behind it. Every copy is timed
/// from that event, also if its stream shares one of the GPU's few queues with others.
class GpuLane final : public Lane {
 public:
  GpuLane(Device gpu, const std::vector<LaneCopy>& copies)
      : gpu_(gpu),
        room_(kMostQueued / std::ssize(copies)),
        kernels_(static_cast<int>(
            std::ranges::count(copies, bandwidth::CopyType::Kernel, &LaneCopy::type))),
        flags_(Location::pinned_host(), 1),
        start_(gpu),
        gate_(gpu) {
    for (const LaneCopy& copy : copies) tracks_.push_back({copy, Stream(gpu)});
  }

  ~GpuLane() override { flag(&LatchFlags::released) = 1; }

  void arm(const Pace& pace) override {
    const DeviceScope scope(gpu_);
    pace_ = pace;
    stopped_ = false;
    flags_.span()[0] = {};
    if (pace.latch_timeout) queue_latch(flags_.view().data(), *pace.latch_timeout, gate_);
    start_.record(gate_);
    for (Track& track : tracks_) {
      plan(track);
      start_.hold_back(track.stream);
    }
    while (feed()) {
    }
    // Another process may have the GPU for a while.
    while (flag(&LatchFlags::arrived) == 0 && !gate_.done()) std::this_thread::yield();
  }

  void release(LaneClock::time_point /*now*/) override { flag(&LatchFlags::released) = 1; }

  void advance() override {
    try {
      const DeviceScope scope(gpu_);
      if (failure_) return;
      for (Track& track : tracks_) land(track);
      while (feed()) {
      }
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }

  /// It cannot sleep if a small copy's queue might run dry meanwhile.
  std::chrono::microseconds patience() const override {
    return std::chrono::microseconds(hurried_ ? 0 : 100);
  }

  bool reached() const override {
    return failure_ ||
           std::ranges::all_of(tracks_, [](const Track& t) { return t.counted >= t.share; });
  }

  void stop() override { stopped_ = true; }

  bool ended() const override {
    return failure_ ||
           std::ranges::all_of(tracks_, [](const Track& t) { return t.flying.empty(); });
  }

  void finish(std::span<double> rates) override {
    if (failure_) std::rethrow_exception(failure_);
    gate_.wait();
    if (flag(&LatchFlags::timed_out) != 0) throw_latch_timeout(pace_, gpu_);
    for (const Track& track : tracks_) {
      track.stream.wait();
      rates[track.copy.index] = static_cast<double>(track.counted) *
                                static_cast<double>(track.copy.to.size()) / track.seconds;
    }
  }

 private:
  std::atomic_ref<unsigned> flag(unsigned LatchFlags::*which) {
    return std::atomic_ref(flags_.view().data()->*which);
  }

  /// By how long its passes took in the last sample.
  void plan(Track& track) {
    const double pass_seconds = track.seconds / static_cast<double>(track.counted);
    const double in_time = track.counted == 0 ? 0 : std::ceil(pace_.time.count() / pass_seconds);
    // Copies that share an engine take turns, and over few passes the first would look faster.
    const std::int64_t in_turns = tracks_.size() == 1 || track.counted == 0
                                      ? 1
                                      : std::min<std::int64_t>(4 * std::ssize(tracks_), 16);
    const auto held = static_cast<std::int64_t>(std::min(in_time, static_cast<double>(room_)));
    track.share = std::max<std::int64_t>({pace_.passes, in_turns, held});
    track.batch = std::max<std::int64_t>(1, std::min(track.share / 4, room_ / 4));
    hurried_ =
        hurried_ || (track.counted > 0 && pass_seconds * static_cast<double>(track.batch) < 1e-3);
    track.queued = track.landed = track.counted = 0;
  }

  void land(Track& track) {
    for (; !track.flying.empty(); track.flying.pop_front()) {
      const Track::Batch& batch = track.flying.front();
      const std::optional<double> seconds = batch.end.seconds_since(start_);
      if (!seconds) return;
      spare_events_.push_back(batch.end);
      track.landed = batch.passes;
      if (stopped_) continue;
      track.counted = batch.passes;
      track.seconds = *seconds;
    }
  }

  /// Queues a batch on each track that has room, in turn. False if none had.
  bool feed() {
    bool fed = false;
    for (Track& track : tracks_) {
      std::int64_t passes = std::min(track.batch, track.share - track.queued);
      if (passes <= 0 && pace_.sustained && track.flying.size() < 2) passes = track.batch;
      if (stopped_ || passes <= 0 || track.queued + passes - track.landed > room_) continue;
      for (std::int64_t pass = 0; pass < passes; ++pass) queue_pass(track);
      track.queued += passes;
      if (spare_events_.empty()) spare_events_.emplace_back(gpu_);
      track.flying.push_back({spare_events_.back(), track.queued});
      spare_events_.pop_back();
      track.flying.back().end.record(track.stream);
      fed = true;
    }
    return fed;
  }

  void queue_pass(const Track& track) const {
    if (track.copy.type == bandwidth::CopyType::Kernel)
      return queue_copy_kernel(track.copy, kernels_, track.stream);
    copy(track.copy.from, track.copy.to, track.stream);
  }

  const Device gpu_;
  const std::int64_t room_;  // For each track.
  const int kernels_;
  Buffer<LatchFlags> flags_;
  TimedEvent start_;
  std::vector<TimedEvent> spare_events_;
  Stream gate_;
  std::deque<Track> tracks_;

  Pace pace_;
  bool stopped_ = false;
  bool hurried_ = false;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Lane> make_gpu_lane(Device gpu, const std::vector<LaneCopy>& copies) {
  if (copies.size() > kMostQueued / 2) {
    throw Unavailable("bandwidth: ", gpu, " would run ", copies.size(), " copies at once, and ",
                      kMostQueued / 2, " fit behind its latch; run fewer");
  }
  const DeviceScope scope(gpu);
  return std::make_unique<GpuLane>(gpu, copies);
}

}  // namespace cistern::detail::cuda
