#include <atomic>
#include <cstring>
#include <thread>

#include "bandwidth/barrier.hpp"
#include "bandwidth/tally.hpp"
#include "cistern/memory/copy.hpp"
#include "core/checked_math.hpp"
#include "os/numa.hpp"
#include "os/threads.hpp"

namespace cistern::detail {
namespace {

/// Makes a member's part of so many passes. Only member 0, which leads, may throw.
using TeamWork = std::function<void(int member, int passes)>;

/// Threads that live for one sample. A batch ends when the slowest has done its part.
class ThreadLane final : public Lane {
 public:
  ThreadLane(const LaneCopy& copy, Device device, int members, std::optional<int> numa_node,
             TeamWork work)
      : copy_(copy),
        device_(device),
        members_(members),
        numa_node_(numa_node),
        work_(std::move(work)) {}

  ~ThreadLane() override {
    stopped_ = true;
    join();
  }

  void arm(const Pace& pace) override {
    pace_ = pace;
    released_ = reached_ = stopped_ = ended_ = false;
    arrived_ = 0;
    meeting_.emplace(members_);
    try {
      for (int member = 0; member < members_; ++member) {
        threads_.push_back(os::start_quiet_thread("cistern-copy", [=, this] { serve(member); }));
      }
    } catch (...) {
      for (int absent = static_cast<int>(threads_.size()); absent < members_; ++absent) {
        meeting_->arrive_and_drop();
      }
      throw;
    }
    while (arrived_ < members_) std::this_thread::yield();
  }

  void release(LaneClock::time_point now) override {
    tally_.start(pace_, now);
    released_ = true;
  }

  std::chrono::microseconds patience() const override { return std::chrono::milliseconds(1); }
  bool reached() const override { return reached_ || ended_; }
  void stop() override { stopped_ = true; }
  bool ended() const override { return ended_; }

  void finish(std::span<double> rates) override {
    join();
    if (failure_) std::rethrow_exception(failure_);
    rates[copy_.index] = tally_.rate(copy_.to.size());
  }

 private:
  void join() {
    for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  }

  void serve(int member) {
    if (numa_node_) os::run_on_numa_node(*numa_node_);
    if (member == 0) return lead();
    ++arrived_;
    for (meeting_->arrive_and_wait(); batch_ > 0; meeting_->arrive_and_wait()) {
      work_(member, batch_);
      meeting_->arrive_and_wait();
    }
  }

  void lead() {
    try {
      wait_at_latch();
      while (!stopped_ && (pace_.sustained || !reached_)) {
        batch_ = tally_.batch();
        meeting_->arrive_and_wait();
        work_(0, batch_);
        meeting_->arrive_and_wait();
        if (stopped_) break;
        tally_.count();
        reached_ = tally_.reached();
      }
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    batch_ = 0;
    meeting_->arrive_and_wait();
    ended_ = true;
  }

  void wait_at_latch() {
    const LaneClock::time_point start = LaneClock::now();
    ++arrived_;
    do {
      std::this_thread::yield();
      if (pace_.latch_timeout && LaneClock::now() - start >= *pace_.latch_timeout)
        throw_latch_timeout(pace_, device_);
    } while (!released_ && !stopped_);
  }

  const LaneCopy copy_;
  const Device device_;
  const int members_;
  const std::optional<int> numa_node_;
  const TeamWork work_;

  Pace pace_;
  Tally tally_;
  int batch_ = 0;  // The leader writes it between meetings. Zero sends the others home.
  std::optional<Barrier> meeting_;
  std::atomic<int> arrived_;
  std::atomic<bool> released_, reached_, stopped_, ended_;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace

int processors_on(int numa_node) {
  int processors = 0;
  std::thread([&] { processors = os::run_on_numa_node(numa_node); }).join();
  return processors;
}

std::unique_ptr<Lane> make_thread_lane(const LaneCopy& copy, int threads,
                                       std::optional<int> numa_node) {
  const std::size_t size = copy.to.size();
  const std::size_t part = round_up((size + threads - 1) / threads, 4096);
  const auto work = [size, part, from = copy.from.data(), to = copy.to.data()](int member,
                                                                               int passes) {
    const std::size_t begin = std::min(size, member * part);
    for (int pass = 0; pass < passes; ++pass) {
      std::memcpy(to + begin, from + begin, std::min(part, size - begin));
      std::atomic_signal_fence(std::memory_order_seq_cst);  // No pass is merged with the next.
    }
  };
  return std::make_unique<ThreadLane>(copy, Device::cpu(), threads, numa_node, work);
}

std::unique_ptr<Lane> make_blocking_lane(const LaneCopy& copy, Device gpu) {
  const auto work = [copy, stream = std::make_shared<Stream>(gpu)](int /*member*/, int passes) {
    for (int pass = 0; pass < passes; ++pass) cistern::copy(copy.from, copy.to, *stream);
    stream->wait();
  };
  return std::make_unique<ThreadLane>(copy, gpu, 1, std::nullopt, work);
}

}  // namespace cistern::detail
