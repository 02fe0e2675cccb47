#include "core/cpu/worker.hpp"

#include <utility>

#include "cistern/core/error.hpp"

namespace cistern::detail {
namespace {

[[noreturn]] void throw_forked() {
  throw InvalidState("stream: it runs in the parent of this forked process; make another, and ",
                     "let the parent's work finish before it forks");
}

}  // namespace

Worker::Worker() {
  own_->thread = std::thread([this] { run(); });
}

Worker::~Worker() {
  stop();
  // They count the parent's thread as waiting on them, and their ends would wait for that.
  if (origin_.forked()) static_cast<void>(own_.release());
}

void Worker::push(std::function<void()> task) {
  if (origin_.forked()) throw_forked();
  {
    const std::lock_guard lock(own_->mutex);
    own_->tasks.push_back(std::move(task));
    ++pushed_count_;
  }
  own_->pushed.notify_one();
}

std::uint64_t Worker::position() {
  if (origin_.forked()) return pushed_count_;
  const std::lock_guard lock(own_->mutex);
  return pushed_count_;
}

bool Worker::reached(std::uint64_t position) {
  if (origin_.forked()) {
    if (finished_count_ < position) throw_forked();
    return true;
  }
  const std::lock_guard lock(own_->mutex);
  return finished_count_ >= position;
}

void Worker::wait_until(std::uint64_t position) {
  if (origin_.forked() && reached(position)) return;
  std::unique_lock lock(own_->mutex);
  own_->progressed.wait(lock, [&] { return finished_count_ >= position; });
}

void Worker::stop() noexcept {
  if (origin_.forked()) return;
  {
    const std::lock_guard lock(own_->mutex);
    stopping_ = true;
  }
  own_->pushed.notify_one();
  if (own_->thread.joinable()) own_->thread.join();
}

void Worker::run() {
  std::unique_lock lock(own_->mutex);
  while (true) {
    own_->pushed.wait(lock, [&] { return stopping_ || !own_->tasks.empty(); });
    if (own_->tasks.empty()) return;
    std::function<void()> task = std::move(own_->tasks.front());
    own_->tasks.pop_front();
    lock.unlock();
    task();
    task = nullptr;  // What the task owns is gone before anyone sees it finished.
    lock.lock();
    ++finished_count_;
    own_->progressed.notify_all();
  }
}

}  // namespace cistern::detail
