#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "cistern/core/error.hpp"
#include "cistern/memory/sharing.hpp"

namespace cistern {

/// What a `HandleSocket` carries, such as `ExportedMemory`: a handle, a descriptor of up to 224
/// plain bytes, and a name of up to 15 characters that tells it from the other kinds.
template <class T>
concept Exported = std::same_as<decltype(T::handle), NativeHandle> &&
                       std::is_trivially_copyable_v<decltype(T::descriptor)> &&
                       sizeof(T::descriptor) <= 224 &&
                   std::string_view(T::kName).size() <= 15;

/// The other end of a socket was closed, or its process has ended.
struct PeerClosed : IoError {
  using IoError::IoError;
};

/// One end of a connection that passes exported handles between processes on one machine, in order.
/// Any threads may send, while one at a time receives.
class HandleSocket {
 public:
  using Timeout = std::chrono::milliseconds;

  /// Two connected ends. Give the `native()` handle of one to the process that you start.
  static std::pair<HandleSocket, HandleSocket> pair();

  /// Takes over a connected Unix socket of the stream or sequenced-packet type, and changes none of
  /// its settings; on Windows, an end of `pair`. Throws `InvalidArgument` for any other handle.
  explicit HandleSocket(NativeHandle socket);

  const NativeHandle& native() const { return socket_; }

  /// Blocking. False if the socket stayed full for the whole timeout. The message is a holder of
  /// its own, so `exported` may go at once. Throws `PeerClosed`.
  template <Exported T>
  bool send(const T& exported, Timeout timeout = Timeout::max()) {
    return send(T::kName, exported.handle, std::as_bytes(std::span(&exported.descriptor, 1)),
                timeout);
  }

  /// Blocking. The next message, or nothing at the timeout. Throws `PeerClosed` after the peer's
  /// last message, and `FormatError` for one that is truncated or foreign, which is dropped. A
  /// message stays for a later call if it is not a `T` (`InvalidArgument`), or if the process may
  /// open no more handles (`IoError`).
  template <Exported T = ExportedMemory>
  std::optional<T> receive(Timeout timeout = Timeout::max()) {
    T exported;
    exported.handle =
        receive(T::kName, std::as_writable_bytes(std::span(&exported.descriptor, 1)), timeout);
    if (!exported.handle.valid()) return std::nullopt;
    return exported;
  }

 private:
  bool send(std::string_view name, const NativeHandle& handle,
            std::span<const std::byte> descriptor, Timeout timeout);
  NativeHandle receive(std::string_view name, std::span<std::byte> descriptor, Timeout timeout);

  NativeHandle socket_;
};

}  // namespace cistern
