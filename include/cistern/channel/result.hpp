#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace cistern {

/// How a call on a channel came out.
enum class ChannelStatus : std::uint8_t {
  Ok,
  Timeout,     ///< The time was up or, for a `try_` call, it would have had to wait.
  Cancelled,   ///< By `cancel`.
  Ended,       ///< The sender has ended the stream, and its last frame has been received.
  SenderLost,  ///< The sender has died, and the last frame that it completed has been received.
};

/// Such as "sender lost".
std::string_view name(ChannelStatus status);

/// Any `std::chrono` duration converts to it. Zero or less does not wait.
using ChannelTimeout = std::chrono::duration<double>;

/// A loan or a frame, or else the reason why there is none.
template <class T>
class [[nodiscard]] ChannelResult : public std::optional<T> {
 public:
  ChannelResult(T&& value) : std::optional<T>(std::move(value)) {}
  ChannelResult(ChannelStatus status) : status_(status) {}

  ChannelStatus status() const { return this->has_value() ? ChannelStatus::Ok : status_; }

 private:
  ChannelStatus status_ = ChannelStatus::Ok;
};

}  // namespace cistern
