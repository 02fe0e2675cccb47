#pragma once

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <iostream>
#include <thread>

#include "channel/faults/fixture.hpp"
#include "support/sanitized.hpp"

namespace cistern::test {

/// A sanitizer does not guard its locks across a fork, so the child of a process whose other
/// threads are at work may find one held for ever.
inline pid_t fork_at_rest() {
  const auto is_running = [](const std::filesystem::directory_entry& task) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    return status.find(") R ") != std::string::npos;
  };
  using Tasks = std::filesystem::directory_iterator;
  while (kSanitized && std::count_if(Tasks("/proc/self/task"), Tasks(), is_running) > 1) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return fork();
}

/// A forked child, for host memory alone. It starts a hundred times as fast as a `ChildProcess`.
class Forked {
 public:
  /// It exits with 1 if `body` throws or one of its expectations fails.
  explicit Forked(const std::function<void()>& body) : id_(fork_at_rest()) {
    if (id_ < 0) throw IoError("the child cannot start");
    if (id_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      body();
    } catch (const std::exception& error) {
      std::cerr << "forked child: " << error.what() << '\n';
      _exit(1);
    }
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;
  ~Forked() { kill(); }

  pid_t id() const { return id_; }

  /// Waits until it stops, which gives nothing, or ends: its exit status or negated signal.
  std::optional<int> next_event() {
    int status = 0;
    while (!status_ && waitpid(id_, &status, WUNTRACED) < 0 && errno == EINTR) continue;
    if (!status_ && !WIFSTOPPED(status)) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    }
    return status_;
  }

  int wait() {
    while (!next_event()) continue;
    return *status_;
  }

  int kill() {
    if (!status_) ::kill(id_, SIGKILL);
    return wait();
  }

 private:
  pid_t id_;
  std::optional<int> status_;
};

}  // namespace cistern::test
