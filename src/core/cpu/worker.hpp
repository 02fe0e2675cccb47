#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "os/threads.hpp"

namespace cistern::detail {

/// A thread that runs tasks in the order given. Thread-safe. In a forked child, which lacks the
/// thread, whatever would need it throws `InvalidState`.
class Worker {
 public:
  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// `task` must not throw.
  void push(std::function<void()> task);

  /// How many tasks were ever pushed: the position that `reached` and `wait_until` take.
  std::uint64_t position();
  bool reached(std::uint64_t position);
  void wait_until(std::uint64_t position);

  /// Runs the remaining tasks and ends the thread.
  void stop() noexcept;

 private:
  /// What a forked child must not touch.
  struct Own {
    std::mutex mutex;
    std::condition_variable pushed;
    std::condition_variable progressed;
    std::deque<std::function<void()>> tasks;
    std::thread thread;
  };

  void run();

  const os::Origin origin_;
  std::unique_ptr<Own> own_ = std::make_unique<Own>();
  std::uint64_t pushed_count_ = 0;
  std::uint64_t finished_count_ = 0;
  bool stopping_ = false;
};

}  // namespace cistern::detail
