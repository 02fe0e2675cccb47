#include "os/lifeline.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/threads.hpp"

namespace cistern::os {
namespace {

/// Makes `word` the only robust futex of this thread. Unlike with a robust mutex, the list stays in
/// private memory and peers only read: one that died while trying the lock could mark a live owner
/// dead, if the two had one thread id in different PID namespaces.
void hold(std::atomic<std::uint32_t>& word, std::promise<void> held, std::future<void> end) {
  robust_list_head head{};
  robust_list entry = {&head.list};
  head.list.next = &entry;
  head.futex_offset =
      reinterpret_cast<std::intptr_t>(&word) - reinterpret_cast<std::intptr_t>(&entry);
  // An emulator may refuse. Peers then learn of a death from the process's file locks.
  syscall(SYS_set_robust_list, &head, sizeof head);
  word.store(static_cast<std::uint32_t>(gettid()));
  held.set_value();
  end.wait();
  word.store(0);
  syscall(SYS_set_robust_list, nullptr, sizeof head);
}

}  // namespace

bool Lifeline::cleared_at_death() { return true; }

Lifeline::Lifeline(std::atomic<std::uint32_t>& word) : word_(word) {
  static_assert(kOwner == FUTEX_TID_MASK);
  std::promise<void> held;
  const std::future<void> ready = held.get_future();
  thread_ =
      start_quiet_thread("cistern-life", [&] { hold(word_, std::move(held), end_.get_future()); });
  ready.wait();
}

Lifeline::~Lifeline() {
  end_.set_value();
  thread_.join();
}

}  // namespace cistern::os
