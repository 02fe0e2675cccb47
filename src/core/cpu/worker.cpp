#include "core/cpu/worker.hpp"

#include <utility>

namespace cistern::detail {

Worker::Worker() : thread_([this] { run(); }) {}

Worker::~Worker() { stop(); }

void Worker::push(std::function<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    ++pushed_count_;
  }
  pushed_.notify_one();
}

std::uint64_t Worker::position() {
  const std::lock_guard lock(mutex_);
  return pushed_count_;
}

bool Worker::reached(std::uint64_t position) {
  const std::lock_guard lock(mutex_);
  return finished_count_ >= position;
}

void Worker::wait_until(std::uint64_t position) {
  std::unique_lock lock(mutex_);
  progressed_.wait(lock, [&] { return finished_count_ >= position; });
}

void Worker::stop() noexcept {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  pushed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    pushed_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    task = nullptr;  // What the task owns is gone before anyone sees it finished.
    lock.lock();
    ++finished_count_;
    progressed_.notify_all();
  }
}

}  // namespace cistern::detail
