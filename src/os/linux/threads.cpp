#include "os/threads.hpp"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <vector>

namespace cistern::os {
namespace {

/// A new thread starts with the mask of the one that makes it.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

thread_local bool quiet = false;
thread_local bool ending = false;

struct LastCalls {
  ~LastCalls() {
    ending = true;
    for (const std::function<void()>& call : calls) call();
  }

  std::vector<std::function<void()>> calls;
};

}  // namespace

bool on_quiet_thread() { return quiet; }

std::thread start_quiet_thread(const char* name, std::function<void()> body) {
  const SignalsBlocked blocked;
  return std::thread([name, run = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    quiet = true;
    run();
  });
}

void at_thread_exit(std::function<void()> last) {
  if (ending) return;
  thread_local LastCalls own;
  own.calls.push_back(std::move(last));
}

Origin::Origin() : forks_(forks.load()) {
  [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++forks; });
}

}  // namespace cistern::os
