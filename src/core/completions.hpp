#pragma once

#include <exception>

#include "cistern/core/pending.hpp"

// Events for the library's own threads, whose waits are not the caller's and so are not counted.

namespace cistern::detail {

/// As `StreamRef::mark`, from any thread, and also for a stream that records or has ended.
Event mark_end(StreamState& stream);

/// Blocking. The fault, which may be null, of the work before `event`.
std::exception_ptr settle(const Event& event) noexcept;

/// As `when_done`, for a `finish` that is quick. It runs at once if the event is done.
void soon_after(const Event& event, Finish finish);

}  // namespace cistern::detail
