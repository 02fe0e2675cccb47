#include "os/waiting.hpp"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>

#include <climits>

#include "os/linux/descriptor.hpp"

namespace cistern::os {

void sleep_while(const std::atomic<std::uint32_t>& word, std::uint32_t value, Deadline deadline) {
  const auto end_ns = std::chrono::nanoseconds(deadline.time_since_epoch()).count();
  const timespec end = {end_ns / 1'000'000'000, end_ns % 1'000'000'000};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET, value, deadline == Deadline::max() ? nullptr : &end,
          nullptr, FUTEX_BITSET_MATCH_ANY);
}

void wake_all(const std::atomic<std::uint32_t>& word) noexcept {
  syscall(SYS_futex, &word, FUTEX_WAKE, INT_MAX);
}

Handle make_flag() {
  return system_call([] { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); });
}

void raise_flag(Handle flag) noexcept { eventfd_write(static_cast<int>(flag), 1); }

void lower_flag(Handle flag) noexcept {
  eventfd_t count = 0;
  eventfd_read(static_cast<int>(flag), &count);
}

}  // namespace cistern::os
