#include "core/cuda/fault_slots.hpp"

#include <mutex>
#include <vector>

#include "core/counting.hpp"
#include "core/cuda/runtime.hpp"

namespace cistern::detail::cuda {
namespace {

/// Slots come from pages that are never freed, because freeing pinned memory stalls every GPU.
class FaultSlots {
 public:
  Fault* take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) grow();
    Fault* slot = free_.back();
    free_.pop_back();
    *slot = {};
    return slot;
  }

  void give_back(Fault* slot) noexcept {
    const std::lock_guard lock(mutex_);
    free_.push_back(slot);
  }

 private:
  static constexpr std::size_t kSlotsPerGrowth = 1024;

  void grow() {
    free_.reserve(free_.capacity() + kSlotsPerGrowth);  // Giving back then never allocates.
    void* page = nullptr;
    check(cudaHostAlloc(&page, kSlotsPerGrowth * sizeof(Fault),
                        cudaHostAllocPortable | cudaHostAllocMapped),
          "allocate a stream's status");
    count_driver_allocation();
    for (std::size_t i = 0; i < kSlotsPerGrowth; ++i) {
      free_.push_back(static_cast<Fault*>(page) + i);
    }
  }

  std::mutex mutex_;
  std::vector<Fault*> free_;
};

}  // namespace

std::shared_ptr<Fault> pinned_fault_slot() {
  static auto* const slots = new FaultSlots;
  return {slots->take(), [](Fault* slot) { slots->give_back(slot); }};
}

}  // namespace cistern::detail::cuda
