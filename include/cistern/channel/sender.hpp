#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "cistern/channel/loan.hpp"
#include "cistern/channel/options.hpp"
#include "cistern/channel/result.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern {
namespace detail {
class SenderState;
}

struct SenderStats {
  std::uint64_t published = 0;       ///< Frames that have become receivable.
  std::uint64_t dropped = 0;         ///< Summed over its receivers, past and present.
  std::size_t receivers = 0;         ///< Now.
  std::uint64_t receivers_lost = 0;  ///< Those that have died.
  std::size_t slots = 0;
  std::size_t free_slots = 0;  ///< Neither loaned, queued nor held.
};

struct SendOptions {
  std::string_view array = kDefaultArray;  ///< The name that receivers ask for.
  std::optional<std::int64_t> capture_ns;
  MetadataMap metadata;
  ChannelTimeout timeout = ChannelTimeout::max();
};

/// The one writing end of a named channel. Thread-safe. A forked child cannot use it, and its copy
/// ends without effect.
///
/// A name is letters, digits, '_', '-' and '.', in parts that '/' may join and that start with no
/// '.'.
class Sender {
 public:
  /// Blocking. Opens the channel, with shareable slots at `location`, of which it makes more as
  /// they are needed. Receivers that wait on this host get its first frame. Throws `InvalidState`
  /// if the name has a sender.
  Sender(std::string_view name, const Location& location, const SenderOptions& options = {});

  /// Likewise, with your own shareable buffers, all at one location, as its only slots. Receivers
  /// map the whole of their allocations. The smallest takes the place of `max_frame_bytes`.
  Sender(std::string_view name, std::vector<Buffer<std::byte>> slots,
         const SenderOptions& options = {});

  Sender(Sender&&) noexcept;
  Sender& operator=(Sender&&) noexcept;

  /// Blocking. As `end`, but if an exception is on its way out, receivers are told `SenderLost`.
  ~Sender();

  /// Blocking. A slot for `count` elements, once no receiver holds the sender back. The host and
  /// any stream may write to it at once. Throws `InvalidArgument` for an oversized frame, and
  /// `InvalidState` if `queue_frames` loans are out already.
  template <class T>
  ChannelResult<Loan<T>> loan(std::size_t count, ChannelTimeout timeout = ChannelTimeout::max()) {
    static_assert(alignof(T) <= 256, "slots are aligned to 256 bytes");
    const auto [slot, status] =
        lend(detail::checked_bytes(count, sizeof(T)), detail::element_code<T>(), timeout);
    if (slot == nullptr) return status;
    return Loan<T>(AnyLoan(slot));
  }

  /// Blocking. Likewise, for named arrays.
  ChannelResult<AnyLoan> loan(const FrameLayout& layout,
                              ChannelTimeout timeout = ChannelTimeout::max());

  /// As `loan`, and never wait for a receiver.
  template <class T>
  ChannelResult<Loan<T>> try_loan(std::size_t count) {
    return loan<T>(count, {});
  }
  ChannelResult<AnyLoan> try_loan(const FrameLayout& layout) { return loan(layout, {}); }

  /// Queued. The frame becomes receivable, in the order of these calls, after the work queued so
  /// far on `stream` and on every stream that used the loan's views. If one of them has a fault by
  /// then, the frame is withheld, and the sender's next `loan`, `flush` or `end` throws the fault.
  void publish(AnyLoan&& loan, StreamRef stream) { publish_after(loan, &stream); }

  /// Likewise, for a frame that the host, or only Cistern's calls, have written.
  void publish(AnyLoan&& loan) { publish_after(loan, nullptr); }

  /// Blocking. Loans a slot, queues a dense copy of `array` into it, and publishes it. Memory
  /// that no buffer owns must stay valid until `stream` has copied it.
  ChannelStatus send(const AnyView& array, StreamRef stream) { return send(array, {}, stream); }
  ChannelStatus send(const AnyView& array, const SendOptions& options, StreamRef stream);

  template <class T>
  ChannelStatus send(View<T> list, const SendOptions& options, StreamRef stream) {
    return send(AnyView(list.bytes(), ElementType::of<T>()), options, stream);
  }
  template <class T>
  ChannelStatus send(View<T> list, StreamRef stream) {
    return send(list, {}, stream);
  }

  /// Blocking. Returns once the channel has `count` receivers.
  ChannelStatus wait_for_receivers(std::size_t count,
                                   ChannelTimeout timeout = ChannelTimeout::max());

  /// Blocking. Makes slots until there are `count`, so that a lagging receiver causes no allocation
  /// later. Your own buffers are never added to.
  void reserve(std::size_t count);

  /// Blocking. Returns once all that was published is receivable.
  void flush();

  /// Blocking. Flushes, ends the stream and frees the name. Receivers still get the frames that
  /// they have yet to take, and then `SenderLost` if this call has a fault to throw. Later loans
  /// throw `InvalidState`.
  void end();

  /// Makes one blocking or timed call, the present or else the next, return `Cancelled`.
  void cancel();

  /// Where the slots are, and their size.
  Location location() const;
  std::size_t max_frame_bytes() const;

  SenderStats stats() const;

 private:
  detail::SenderState& state() const;
  std::pair<detail::SlotFront*, ChannelStatus> lend(std::size_t size_bytes, std::uint64_t element,
                                                    ChannelTimeout timeout);
  void publish_after(AnyLoan& loan, const StreamRef* stream);

  std::unique_ptr<detail::SenderState> state_;
};

}  // namespace cistern
