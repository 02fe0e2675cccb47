#include "os/waiting.hpp"

#include <algorithm>

#include "os/windows/shared_views.hpp"
#include "os/windows/user.hpp"

// WaitOnAddress works within a process only. So a thread that sleeps on a shared word makes an
// event, whose name tells the word and one of a few berths, and a waker sets those that exist. An
// event goes with its sleeper, so no death leaves anything behind.

namespace cistern::os {
namespace {

constexpr int kBerths = 4;

std::wstring berth_name(const SharedPlace& word, int berth) {
  return LR"(Global\cistern-wait-)" + hex_digits(word.file) + hex_digits(word.offset_bytes) +
         std::to_wstring(berth);
}

/// Empty if all are taken.
Object take_berth(const SharedPlace& word) {
  for (int berth = 0; berth < kBerths; ++berth) {
    const std::wstring name = berth_name(word, berth);
    SECURITY_ATTRIBUTES* const security = for_this_user();
    Object event(CreateEventW(security, TRUE, FALSE, name.c_str()));
    if (event && GetLastError() != ERROR_ALREADY_EXISTS) return event;
  }
  return {};
}

void* plain_address(const std::atomic<std::uint32_t>& word) {
  return const_cast<std::atomic<std::uint32_t>*>(&word);
}

}  // namespace

void sleep_while(const std::atomic<std::uint32_t>& word, std::uint32_t value, Deadline deadline) {
  const DWORD left_ms = milliseconds_until(deadline);
  const std::optional<SharedPlace> place = shared_place_of(&word);
  if (!place) {
    WaitOnAddress(plain_address(word), &value, sizeof value, left_ms);
    return;
  }
  const Object event = take_berth(*place);
  if (word.load() != value) return;  // After the event is there, or a waker could miss both.
  if (event) {
    WaitForSingleObject(event.get(), left_ms);
  } else {
    Sleep(std::min<DWORD>(left_ms, 1));
  }
}

void wake_all(const std::atomic<std::uint32_t>& word) noexcept {
  const std::optional<SharedPlace> place = shared_place_of(&word);
  if (!place) return WakeByAddressAll(plain_address(word));
  for (int berth = 0; berth < kBerths; ++berth) {
    const Object event(OpenEventW(EVENT_MODIFY_STATE, FALSE, berth_name(*place, berth).c_str()));
    if (event) SetEvent(event.get());
  }
}

Handle make_flag() {
  return handle_of(require(CreateEventW(nullptr, TRUE, FALSE, nullptr)).release());
}

void raise_flag(Handle flag) noexcept { SetEvent(win32(flag)); }

void lower_flag(Handle flag) noexcept { ResetEvent(win32(flag)); }

}  // namespace cistern::os
