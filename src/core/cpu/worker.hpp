#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace cistern::detail {

/// A thread that runs tasks in the order given. Thread-safe.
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
  void run();

  std::mutex mutex_;
  std::condition_variable pushed_;
  std::condition_variable progressed_;
  std::deque<std::function<void()>> tasks_;
  std::uint64_t pushed_count_ = 0;
  std::uint64_t finished_count_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace cistern::detail
