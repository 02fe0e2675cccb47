#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cistern/core/error.hpp"
#include "cistern/memory/handle_socket.hpp"

// Each system has its own of these.
namespace cistern::cli {

/// A child has crashed, exited or kept silent for too long.
class ChildLost : public Error {
 public:
  using Error::Error;
};

/// Opens the null device for any standard stream that is closed, or a connection would take its
/// number and be lost when a child's streams are set up. Call it before the first child.
void fill_standard_streams();

/// Another process of this program, which is killed at the end of this object or of its thread.
/// Whatever it prints goes to standard error.
class Child {
 public:
  explicit Child(std::vector<std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// For handles to the child. Only text comes the other way.
  HandleSocket& socket() { return socket_; }

  /// The next text that the child tells. Throws `ChildLost`.
  std::string hear(std::chrono::seconds patience) {
    if (std::optional<std::string> text = try_hear(patience)) return std::move(*text);
    throw ChildLost("gave no answer in ", patience.count(), " s (see --timeout)");
  }

  /// Likewise, but silence is no fault.
  std::optional<std::string> try_hear(std::chrono::milliseconds patience);

  /// The system's number for the process, or 0 once it has been reaped.
  std::intptr_t id() const { return id_.value_or(0); }

  /// Asks it to end.
  void interrupt();

  /// How the process ended, unless it is still there after a second.
  std::optional<std::string> reap();

 private:
  Child(std::vector<std::string> arguments, std::pair<HandleSocket, HandleSocket> ends);

  HandleSocket socket_;
  NativeHandle process_;  // Where its number is not enough to wait for it.
  NativeHandle interruption_;
  std::optional<std::intptr_t> id_;
};

/// A child's side of the connection.
class Parent {
 public:
  Parent();

  HandleSocket& socket() { return socket_; }

  /// Sends `text`, which is not empty, as one message. The parent hears its first 4 KiB.
  void tell(std::string_view text);

 private:
  HandleSocket socket_;
};

}  // namespace cistern::cli
