#pragma once

#include <functional>
#include <memory>

#include "core/completions.hpp"
#include "memory/stream_uses.hpp"

namespace cistern::detail {

/// Forgets the streams of `uses`, and calls `then` once they have run what they have queued by now:
/// at once, or on another thread. `then` must be quick and must not throw.
template <class Then>
void after_all(StreamUses& uses, Then then) noexcept {
  if (uses.empty()) return then();
  // The last event to finish lets go of it.
  const std::shared_ptr<void> pending(nullptr, [then](void*) { then(); });
  try {
    for (const Event& mark : uses.take_marks()) {
      try {
        soon_after(mark, [pending](const std::exception_ptr&) {});
      } catch (const std::exception&) {
        settle(mark);
      }
    }
  } catch (const std::exception&) {
    uses.seal();
    uses.wait();
  }
}

}  // namespace cistern::detail
