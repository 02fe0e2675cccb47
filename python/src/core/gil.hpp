#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "bindings.hpp"

// Waiting without holding up the interpreter. No thread of the library ever takes the GIL, so no
// wait can deadlock on it.

namespace cistern::python {

/// How long a wait goes between two looks for Ctrl-C.
inline constexpr std::chrono::milliseconds kSignalPeriod{50};

/// Releases the GIL for its lifetime, if this thread has it.
class GilRelease {
 public:
  GilRelease();
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  ~GilRelease();

 private:
  PyThreadState* state_ = nullptr;
};

using NoGil = nb::call_guard<GilRelease>;

template <class Call>
decltype(auto) without_gil(Call&& call) {
  const GilRelease released;
  return call();
}

/// Runs `call` with the GIL, from inside a call that has released it.
void with_gil(const std::function<void()>& call);

/// Runs the handlers of pending signals, and throws what they raise.
inline void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Blocking, and answers Ctrl-C. Asks `done`, without the GIL, until it is true.
void wait_until(const std::function<bool()>& done);

/// Blocking, and answers Ctrl-C, after which `call` runs to its end on its own thread. It must own
/// all that it uses.
template <class Call>
auto abandonable(Call call) {
  std::packaged_task<decltype(call())()> task(std::move(call));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (without_gil([&] { return result.wait_for(kSignalPeriod); }) != std::future_status::ready) {
    check_signals();
  }
  return result.get();
}

/// Keeps something of the interpreter's alive. Any thread may let go of it, with or without the
/// GIL.
using Keepsake = std::shared_ptr<void>;

/// `release` runs with the GIL: at once if the last holder has that, and otherwise soon.
Keepsake keep_until(void* thing, void (*release)(void*));
Keepsake keep(nb::object object);

inline nb::handle kept(const Keepsake& object) { return static_cast<PyObject*>(object.get()); }

/// Shares an object whose destructor may wait, and so runs without the GIL.
template <class T>
std::shared_ptr<T> share_blocking(T&& object) {
  return {new T(std::forward<T>(object)), [](T* last) { without_gil([last] { delete last; }); }};
}

/// Gives threads turns at what only one may use at a time.
class Turn {
 public:
  using Lock = std::unique_lock<std::recursive_timed_mutex>;

  /// Blocking, and answers Ctrl-C.
  [[nodiscard]] Lock take();

  /// Without the GIL. The lock is not held if the time was up.
  [[nodiscard]] Lock take_within(std::chrono::duration<double> time) { return {mutex_, time}; }

 private:
  std::recursive_timed_mutex mutex_;
};

/// An object, and the turn that guards it.
template <class T>
struct Guarded {
  explicit Guarded(T&& made) : object(share_blocking(std::move(made))) {}

  std::shared_ptr<T> object;
  std::shared_ptr<Turn> turn = std::make_shared<Turn>();
};

}  // namespace cistern::python
