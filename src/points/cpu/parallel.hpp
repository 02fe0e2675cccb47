#pragma once

#include <algorithm>
#include <cstddef>

namespace cistern::detail::cpu {

/// Each worker has tables of its own, so this bounds the memory that does not follow the voxels.
inline constexpr std::size_t kMaxWorkers = 64;

/// How many of `threads` are worth waking for `items`, if each should get `items_per_worker`.
inline std::size_t workers_for(std::size_t items, std::size_t items_per_worker,
                               std::size_t threads) {
  return std::clamp<std::size_t>(items / items_per_worker, 1, threads);
}

/// Calls `work(worker)` for every worker. OpenMP may give fewer threads than asked, so the calls
/// may run one after another. They must not throw.
template <class Work>
void for_each_worker(std::size_t workers, const Work& work) {
  if (workers == 1) return work(std::size_t{0});
#pragma omp parallel for num_threads(static_cast <int>(workers)) schedule(static, 1)
  for (std::size_t worker = 0; worker < workers; ++worker) work(worker);
}

/// Cuts `items` into even shares, and calls `work(worker, begin, end)` as above.
template <class Work>
void for_each_share(std::size_t items, std::size_t workers, const Work& work) {
  for_each_worker(workers, [&](std::size_t worker) {
    work(worker, items * worker / workers, items * (worker + 1) / workers);
  });
}

}  // namespace cistern::detail::cpu
