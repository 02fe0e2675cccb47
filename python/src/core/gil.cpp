#include "core/gil.hpp"

#include <vector>

namespace cistern::python {
namespace {

using Clock = std::chrono::steady_clock;

bool has_gil() { return Py_IsInitialized() != 0 && PyGILState_Check() != 0; }

/// An interpreter that is ending unwinds its daemon threads, which here would abort the process.
[[noreturn]] void park() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

/// What threads without the GIL have let go of.
class Orphans {
 public:
  static Orphans& instance() {
    static auto* const orphans = new Orphans;
    return *orphans;
  }

  void add(void* thing, void (*release)(void*)) {
    const std::lock_guard lock(mutex_);
    list_.push_back({thing, release});
    if (!scheduled_) scheduled_ = Py_AddPendingCall(&release_all, this) == 0;
  }

 private:
  struct Orphan {
    void* thing;
    void (*release)(void*);
  };

  static int release_all(void* address) {
    auto& self = *static_cast<Orphans*>(address);
    std::unique_lock lock(self.mutex_);
    const std::vector<Orphan> due = std::exchange(self.list_, {});
    self.scheduled_ = false;
    lock.unlock();
    for (const Orphan& orphan : due) orphan.release(orphan.thing);
    return 0;
  }

  std::mutex mutex_;
  std::vector<Orphan> list_;
  bool scheduled_ = false;
};

/// Most waits are short, so it spins at first. It then oversleeps by a twentieth at most.
bool poll_for_a_period(const std::function<bool()>& done, Clock::time_point start) {
  constexpr std::chrono::milliseconds kSpinTime{1};
  const Clock::time_point end = Clock::now() + kSignalPeriod;
  while (!done()) {
    const Clock::time_point now = Clock::now();
    if (now >= end) return false;
    if (now - start < kSpinTime) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>((now - start) / 20, kSpinTime));
    }
  }
  return true;
}

}  // namespace

GilRelease::GilRelease() : state_(has_gil() ? PyEval_SaveThread() : nullptr) {}

GilRelease::~GilRelease() {
  try {
    if (state_ != nullptr) PyEval_RestoreThread(state_);
  } catch (...) {
    park();
  }
}

void with_gil(const std::function<void()>& call) {
  try {
    if (Py_IsInitialized() == 0) park();
    const PyGILState_STATE state = PyGILState_Ensure();
    try {
      call();
    } catch (const std::exception&) {
      PyGILState_Release(state);
      throw;
    }
    PyGILState_Release(state);
  } catch (...) {
    if (std::current_exception()) throw;
    park();
  }
}

void wait_until(const std::function<bool()>& done) {
  const Clock::time_point start = Clock::now();
  while (!without_gil([&] { return poll_for_a_period(done, start); })) check_signals();
}

Keepsake keep_until(void* thing, void (*release)(void*)) {
  return {thing, [release](void* last) {
            if (has_gil()) {
              release(last);
            } else if (Py_IsInitialized() != 0) {
              Orphans::instance().add(last, release);
            }
          }};
}

Keepsake keep(nb::object object) {
  return keep_until(object.release().ptr(),
                    [](void* last) { Py_DECREF(static_cast<PyObject*>(last)); });
}

Turn::Lock Turn::take() {
  std::unique_lock lock(mutex_, std::try_to_lock);
  while (!lock && !without_gil([&] { return lock.try_lock_for(kSignalPeriod); })) check_signals();
  return lock;
}

}  // namespace cistern::python
