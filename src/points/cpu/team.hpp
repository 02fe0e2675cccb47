#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

namespace cistern::detail::cpu {

/// Each worker has a table of its own, so this bounds the memory that does not follow the voxels.
inline constexpr std::size_t kMaxWorkers = 32;

/// What the option `threads` comes to.
inline std::size_t thread_count(int threads) {
  return std::min<std::size_t>(threads != 0 ? threads : omp_get_max_threads(), kMaxWorkers);
}

/// Workers that share the steps of a build.
class Team {
 public:
  explicit Team(std::size_t threads) : threads_(threads), size_(threads) {}

  std::size_t size() const { return size_; }

  /// At most `workers` of this team, and at least one.
  Team first(std::size_t workers) const {
    Team part = *this;
    part.size_ = std::clamp<std::size_t>(workers, 1, size_);
    return part;
  }

  /// Calls `work(worker)` for every worker. OpenMP may give fewer threads than asked, so the calls
  /// may run one after another. They must not throw.
  template <class Work>
  void run(const Work& work) const {
    if (size_ == 1) return work(std::size_t{0});
#ifndef __CUDACC__  // There a team is only passed on.
#pragma omp parallel for num_threads(static_cast <int>(threads_)) schedule(static, 1)
#endif
    for (std::size_t worker = 0; worker < size_; ++worker) work(worker);
  }

  /// As `run`, for `work(worker, failed)` that may throw. That sets `failed`, and is thrown again
  /// when all have ended.
  template <class Work>
  void run_guarded(const Work& work) const {
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    run([&](std::size_t worker) {
      try {
        work(worker, failed);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  /// Cuts `items` into even shares, and calls `work(worker, begin, end)` likewise.
  template <class Work>
  void share(std::size_t items, const Work& work) const {
    run([&](std::size_t worker) {
      work(worker, items * worker / size_, items * (worker + 1) / size_);
    });
  }

 private:
  std::size_t threads_;  // The same for every step: libgomp ends the threads that one leaves out.
  std::size_t size_;
};

}  // namespace cistern::detail::cpu
