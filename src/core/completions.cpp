#include "core/completions.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>

#include "cistern/core/error.hpp"
#include "cistern/core/pending.hpp"
#include "core/counting.hpp"
#include "core/cpu/worker.hpp"
#include "core/stream_state.hpp"
#include "os/machine.hpp"
#include "os/threads.hpp"

namespace cistern::detail {

/// Watches the events behind all futures. It polls: blocking on one event would hold up those that
/// finish sooner, and a host function never runs on a GPU that has failed.
class Completions {
 public:
  /// A `slow` finish, which may copy much or wait, runs on a second thread.
  static void add(const Event& event, Finish finish, bool slow) {
    Watch watch = {event, std::move(finish), slow};
    if (const auto fault = watch.outcome()) return watch.finish(*fault);
    instance().push(std::move(watch));
  }

  static std::exception_ptr fault_of(const Event& event) {
    return event.stream_->fault_of(*event.verdict_);
  }

  static Event mark_end(StreamState& stream) {
    return {stream.mark().event, stream.shared_from_this(), stream.verdict()};
  }

  static std::exception_ptr settle(const Event& event) noexcept {
    try {
      event.state_->block();
      return fault_of(event);
    } catch (...) {
      return std::current_exception();
    }
  }

  static void await(const Event& event) {
    count_host_wait();
    event.state_->block();
    if (const std::exception_ptr fault = fault_of(event)) std::rethrow_exception(fault);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Watch {
    Event event;
    Finish finish;
    bool slow = false;

    /// Nothing yet, or else the fault, which may be null.
    std::optional<std::exception_ptr> outcome() const {
      try {
        if (!event.done()) return std::nullopt;
        return fault_of(event);
      } catch (...) {
        return std::current_exception();
      }
    }
  };

  Completions() {
    os::start_quiet_thread("cistern-events", [this] { run(); }).detach();
  }

  /// Never destroyed: static objects may wait for a future at exit. A forked child makes its own.
  static Completions& instance() {
    try {
      static std::mutex mutex;
      static Completions* completions = nullptr;
      const std::lock_guard lock(mutex);
      if (completions == nullptr || completions->process_ != os::process_id()) {
        completions = new Completions;
      }
      return *completions;
    } catch (const std::system_error& error) {
      throw OutOfMemory("future: the thread that completes futures cannot start (", error.what(),
                        "); use wait");
    }
  }

  void push(Watch watch) {
    {
      const std::lock_guard lock(mutex_);
      arrivals_.push_back(std::move(watch));
    }
    arrived_.notify_one();
  }

  [[noreturn]] void run() {
    while (true) {
      await_next_round();
      for (auto next = watched_.begin(); next != watched_.end();) {
        const auto watch = next++;
        if (const auto fault = watch->outcome()) complete(watch, *fault);
      }
    }
  }

  void complete(std::list<Watch>::iterator watch, const std::exception_ptr& fault) {
    auto finish = [call = std::move(watch->finish), fault] { call(fault); };
    const bool slow = watch->slow;
    watched_.erase(watch);  // First, since the program may unload its drivers right afterwards.
    last_news_ = Clock::now();
    if (slow) return reader_.push(std::move(finish));
    finish();
  }

  /// Pauses for an eighth of the time in which nothing has happened, so that short work is noticed
  /// soon and long work costs little.
  void await_next_round() {
    using std::chrono::microseconds;
    const auto pause = std::clamp<Clock::duration>((Clock::now() - last_news_) / 8,
                                                   microseconds(20), microseconds(1000));
    std::unique_lock lock(mutex_);
    const auto any_arrival = [this] { return !arrivals_.empty(); };
    if (watched_.empty()) {
      arrived_.wait(lock, any_arrival);
    } else if (!arrived_.wait_for(lock, pause, any_arrival)) {
      return;
    }
    watched_.splice(watched_.end(), arrivals_);
    last_news_ = Clock::now();
  }

  const long process_ = os::process_id();
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::list<Watch> arrivals_;

  // The watching thread's own.
  std::list<Watch> watched_;
  Clock::time_point last_news_;
  Worker reader_;
};

void await(const Event& event) { Completions::await(event); }

Event mark_end(StreamState& stream) { return Completions::mark_end(stream); }

std::exception_ptr settle(const Event& event) noexcept { return Completions::settle(event); }

void soon_after(const Event& event, Finish finish) {
  Completions::add(event, std::move(finish), false);
}

void when_done(const Event& event, Finish finish) {
  Completions::add(event, std::move(finish), true);
}

}  // namespace cistern::detail

std::future<void> cistern::Event::future() const {
  auto promise = std::make_shared<std::promise<void>>();
  std::future<void> result = promise->get_future();
  const auto finish = [promise](const std::exception_ptr& fault) {
    fault ? promise->set_exception(fault) : promise->set_value();
  };
  detail::Completions::add(*this, finish, false);
  return result;
}
