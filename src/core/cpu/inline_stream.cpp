#include <mutex>
#include <vector>

#include "core/cpu/cpu_stream.hpp"
#include "os/threads.hpp"

namespace cistern {
namespace {

using State = std::shared_ptr<detail::StreamState>;

/// Inline streams are never destroyed, since a thread's objects end before the static ones that may
/// use its stream. Those of threads that have ended go to new threads.
class InlineStreams {
 public:
  static InlineStreams& get() {
    static auto* const streams = new InlineStreams;
    return *streams;
  }

  detail::StreamState* take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) {
      spare_.reserve(all_.size() + 1);  // Giving it back then never allocates.
      return all_.emplace_back(detail::make_cpu_stream(nullptr)).get();
    }
    detail::StreamState* state = spare_.back();
    spare_.pop_back();
    return state;
  }

  void give_back(detail::StreamState* state) noexcept {
    state->drain_and_take_fault();
    const std::lock_guard lock(mutex_);
    spare_.push_back(state);
  }

 private:
  std::mutex mutex_;
  std::vector<State> all_;
  std::vector<detail::StreamState*> spare_;
};

thread_local detail::StreamState* own = nullptr;

}  // namespace

StreamRef inline_stream() {
  if (own == nullptr) {
    own = InlineStreams::get().take();
    // One that is taken after the thread's end is kept for good.
    os::at_thread_exit([state = own] {
      own = nullptr;
      InlineStreams::get().give_back(state);
    });
  }
  return own->ref();
}

}  // namespace cistern
