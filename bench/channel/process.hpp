#pragma once

#include <functional>
#include <optional>

namespace cistern::bench {

/// A forked process, which gets SIGTERM at the end of this object or of its parent. Make it while
/// this process has one thread and has not touched a GPU.
class Process {
 public:
  /// The child runs `work`, and exits with 1 and a message if that throws.
  explicit Process(const std::function<void()>& work);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int id() const { return id_; }

  /// Whether it succeeded, or nothing while it runs.
  std::optional<bool> outcome();

 private:
  int id_;
  std::optional<bool> outcome_;
};

/// Runs a server in a process of its own.
class Daemon {
 public:
  /// Says that the server is up, and returns when it should stop.
  using Stay = std::function<void()>;

  /// Returns once `serve` has called `Stay`, or has died.
  explicit Daemon(const std::function<void(const Stay&)>& serve);

  bool running() { return !process_->outcome(); }

 private:
  std::optional<Process> process_;
};

}  // namespace cistern::bench
