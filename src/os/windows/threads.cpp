#include "os/threads.hpp"

#include <pthread.h>

#include <memory>
#include <new>
#include <vector>

namespace cistern::os {
namespace {

thread_local bool quiet = false;

using LastCalls = std::vector<std::function<void()>>;

pthread_key_t make_key() {
  pthread_key_t key = 0;
  const auto run = [](void* list) {
    const std::unique_ptr<LastCalls> calls(static_cast<LastCalls*>(list));
    for (const std::function<void()>& call : *calls) call();
  };
  if (pthread_key_create(&key, run) != 0) throw std::bad_alloc();
  return key;
}

}  // namespace

bool on_quiet_thread() { return quiet; }

// Windows runs the handlers of signals on threads of their own.
std::thread start_quiet_thread(const char* /*name*/, std::function<void()> body) {
  return std::thread([run = std::move(body)] {
    quiet = true;
    run();
  });
}

void at_thread_exit(std::function<void()> last) {
  static const pthread_key_t key = make_key();
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new LastCalls);
  static_cast<LastCalls*>(pthread_getspecific(key))->push_back(std::move(last));
}

Origin::Origin() : forks_(0) {}

}  // namespace cistern::os
