#include "interrupt.hpp"

#include <atomic>
#include <csignal>

#include "process.hpp"

namespace cistern::cli {
namespace {

std::atomic<Clock::time_point> first_interrupt;
static_assert(decltype(first_interrupt)::is_always_lock_free);

void note_interrupt(int signal) {
  std::signal(signal, note_interrupt);  // Windows forgets a handler that it has called.
  const Clock::time_point now = Clock::now();
  Clock::time_point first;
  if (first_interrupt.compare_exchange_strong(first, now)) return;
  // `timeout` sends its signal twice, and a child may get the terminal's and its parent's.
  if (now - first < std::chrono::seconds(1)) return;
  die_of(signal);
}

}  // namespace

void catch_interrupts() {
  std::signal(SIGINT, note_interrupt);
  std::signal(SIGTERM, note_interrupt);
}

bool interrupted() { return first_interrupt.load() != Clock::time_point(); }

}  // namespace cistern::cli
