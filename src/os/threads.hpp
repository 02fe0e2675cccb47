#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>

namespace cistern::os {

/// A thread that takes none of the program's signals. Throws `std::system_error`.
std::thread start_quiet_thread(const char* name, std::function<void()> body);

/// Whether the caller is such a thread.
bool on_quiet_thread();

/// Calls `last` when this thread ends, unless its end has begun. MinGW frees a thread's variables
/// before it destroys them, so no `thread_local` may have a destructor, and `last` may read none.
void at_thread_exit(std::function<void()> last);

/// This thread's own `T`, as scratch space for the one place that names `Place`.
template <class T, class Place>
T& thread_scratch() {
  thread_local T* own = nullptr;
  if (own == nullptr) {
    own = new T();
    at_thread_exit([made = own] {
      delete made;
      own = nullptr;
    });
  }
  return *own;
}

/// Tells the process that made it from a forked child, which has none of its threads. Asking makes
/// no system call.
class Origin {
 public:
  Origin();

  bool forked() const { return forks.load(std::memory_order_relaxed) != forks_; }

 private:
  static inline std::atomic<std::uint32_t> forks = 0;

  std::uint32_t forks_;
};

}  // namespace cistern::os
