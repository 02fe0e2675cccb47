#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "os/handle.hpp"

namespace cistern::os {

using Deadline = std::chrono::steady_clock::time_point;

/// Sleeps while `word`, which other processes may map, holds `value`. It may return early.
void sleep_while(const std::atomic<std::uint32_t>& word, std::uint32_t value, Deadline deadline);

void wake_all(const std::atomic<std::uint32_t>& word) noexcept;

/// Tells the processor that this thread spins.
void relax() noexcept;

/// Starts taking a cache line away from the cores that have read it. No address makes it fault.
void prefetch_to_write(const void* address) noexcept;

/// A handle that is readable, or signalled, while it is raised. Throws `std::system_error`.
Handle make_flag();
void raise_flag(Handle flag) noexcept;
void lower_flag(Handle flag) noexcept;

}  // namespace cistern::os
