#pragma once

#include <cstdint>
#include <string>

#include "os/windows/system.hpp"

// A local socket is a named pipe of messages, whose calls do not block. A pipe carries no handles,
// so the process that made it holds each one that is on its way, and the message has its number.
// A channel's receiver makes its own pipes, so what it was sent outlives the sender.

namespace cistern::os {

struct ProcessIdentity {
  std::uint64_t id = 0;
  std::uint64_t start_time = 0;  ///< It tells a process from a later one that has its id.
};

/// What a message starts with, if it has a handle.
struct Envelope {
  static constexpr std::uint64_t kMagic = 0x656c'646e'6168'2d63;

  std::uint64_t magic = 0;
  ProcessIdentity maker;  ///< A pipe may no longer tell once its other end is closed.
  HANDLE held = nullptr;  ///< In that process.
};

/// The start of a name for pipes that this process makes, which nobody can guess.
std::wstring new_pipe_name();

/// The maker's end, for one connection of this user's.
Object make_pipe(const std::wstring& name);

/// The other end. Empty if it fails, and `GetLastError` tells why.
Object open_pipe(const std::wstring& name);

/// Whether it is an end of such a pipe.
bool is_own_pipe(HANDLE handle) noexcept;

ProcessIdentity maker_of(HANDLE pipe);

/// The process that has made a pipe. Throws `broken_pipe` if that has ended.
class PipeMaker {
 public:
  explicit PipeMaker(const ProcessIdentity& identity);

  HANDLE process() const { return process_.get(); }

  /// Duplicates of the same object, there and here.
  HANDLE hold(HANDLE handle) const;
  Object fetch(HANDLE held) const;

  void let_go(HANDLE held) const noexcept;

 private:
  Object process_;
};

/// Keeps a message from arriving between the emptying of an end and its closing. It gives up after
/// a moment, so a stopped process holds nobody up.
class PipeTurn {
 public:
  explicit PipeTurn(HANDLE pipe);
  PipeTurn(const PipeTurn&) = delete;
  PipeTurn& operator=(const PipeTurn&) = delete;
  ~PipeTurn();

 private:
  Object mutex_;
};

/// Removes the next message, and lets go of its handle. False if there is none.
bool discard_message(HANDLE pipe);

/// With an end's last handle go those of the messages that it has not read.
void close_pipe(HANDLE pipe) noexcept;

}  // namespace cistern::os
