#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cistern/memory/handle_socket.hpp"

// Tests with real processes. A child executes the test program afresh, because CUDA and Vulkan do
// not survive a bare fork. Name the suite `Processes...`.
//
//   const Role kReader("reader", [](Peer& parent) {
//     const Allocation memory = import_memory(parent.receive());
//     parent.tell(memory.size_bytes());
//   });
//
//   ChildProcess child(kReader);
//   child.send(export_memory(memory));
//   EXPECT_EQ(child.hear<std::size_t>(), memory.size_bytes());
//   EXPECT_EQ(child.wait(), 0);

namespace cistern::test {

/// The other process. Calls throw if it has ended, or has kept silent for too long.
class Peer {
 public:
  Peer(HandleSocket handles, NativeHandle values)
      : handles_(std::move(handles)), values_(std::move(values)) {}

  HandleSocket& socket() { return handles_; }

  template <Exported T>
  void send(const T& exported) {
    if (!handles_.send(exported, kPatience)) throw IoError("the peer takes no handles");
  }

  template <Exported T = ExportedMemory>
  T receive() {
    std::optional<T> exported = handles_.receive<T>(kPatience);
    if (!exported) throw IoError("the peer sends no handle");
    return std::move(*exported);
  }

  /// Plain values travel apart from handles. With no argument, these only take turns.
  template <class T = char>
  requires std::is_trivially_copyable_v<T>
  void tell(const T& value = {}) { write(std::as_bytes(std::span(&value, 1))); }

  template <class T = char>
  requires std::is_trivially_copyable_v<T> T hear() {
    T value{};
    read(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

 private:
  static constexpr std::chrono::milliseconds kPatience = std::chrono::seconds(60);

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes);

  HandleSocket handles_;
  NativeHandle values_;
};

/// What a child does in place of running tests. Define it at namespace scope. The child exits with
/// 1 if `play` throws or one of its expectations fails.
struct Role {
  Role(const char* unique_name, std::function<void(Peer& parent)> play);

  const char* name;
};

/// What `wait` gives after SIGKILL, or what stands for it.
inline constexpr int kKilled = -9;

/// A running child, which is killed at the end of this object or of its parent.
class ChildProcess : public Peer {
 public:
  /// `environment` holds settings such as "NAME=value", beside those of this process.
  explicit ChildProcess(const Role& role, const std::vector<std::string>& environment = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Waits for its end. The exit status, or the negated signal that ended it.
  int wait();

  /// Ends it with SIGKILL, and waits likewise.
  int kill();

  /// Keeps all its threads from running, from the return of the first call to the second.
  void stop();
  void resume();

 private:
  using Ends = std::pair<HandleSocket, HandleSocket>;
  using Kept = std::array<const NativeHandle*, 2>;

  /// Starts this program, in which the handles keep their numbers.
  static std::intptr_t start(std::vector<std::string> arguments,
                             std::vector<std::string> environment, Kept kept);

  ChildProcess(const Role& role, const std::vector<std::string>& environment, Ends handles,
               Ends values);

  std::intptr_t id_ = 0;  // Its number, or a handle to it.
  std::optional<int> status_;
};

/// For a child, which each system makes in its own way. It now ends with its parent.
void become_child();
NativeHandle inherited_handle(const char* number);

/// A fault now ends this process with no report and no core file.
void expect_a_crash();

/// Ends this process as `ChildProcess::kill` would.
[[noreturn]] void kill_self();

/// For `main`. Plays the role that the command line names, if any, and gives the exit status.
std::optional<int> play_role(int argc, char** argv);

}  // namespace cistern::test
