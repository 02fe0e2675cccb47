#pragma once

#include <memory>
#include <mutex>

#include "channel/remote.hpp"
#include "channel/sender/publisher.hpp"
#include "channel/sender/usher.hpp"
#include "channel/wait.hpp"

namespace cistern::detail {

/// The parts of a sender, and the order in which they start and end.
class SenderState {
 public:
  /// With no `own` buffers, it makes slots at `location`. The options have been checked.
  SenderState(std::string_view name, const Location& location, std::vector<Buffer<std::byte>> own,
              const SenderOptions& options);
  SenderState(const SenderState&) = delete;
  SenderState& operator=(const SenderState&) = delete;
  ~SenderState();

  Outbox& outbox() const { return *outbox_; }
  const Location& location() const { return location_; }
  std::size_t max_frame_bytes() const { return max_frame_bytes_; }

  /// Blocking. A slot, or null and the reason.
  std::pair<Slot*, ChannelStatus> lend(ChannelTimeout timeout) {
    Slot* slot = waiter_.cancelled() ? nullptr : outbox_->lend_at_once();
    return slot != nullptr ? std::pair(slot, ChannelStatus::Ok) : await_slot(timeout);
  }

  void publish(Slot& slot, const StreamRef* stream) {
    // After a stop of the process, this thread may run before the usher's has seen who has come.
    if (roster_->arrivals != arrivals_) admit_arrivals();
    publisher_.publish(slot, stream);
  }

  ChannelStatus wait_for_receivers(std::size_t count, ChannelTimeout timeout);
  void reserve(std::size_t count);
  void cancel();
  SenderStats stats();
  void close(Control::State state) noexcept;

 private:
  std::pair<Slot*, ChannelStatus> await_slot(ChannelTimeout timeout);
  void admit_arrivals();

  const Location location_;
  const std::size_t max_frame_bytes_;
  const bool own_slots_;
  const int exceptions_ = std::uncaught_exceptions();
  Waiter waiter_;
  std::unique_ptr<Outbox, Outbox::Disown> outbox_;
  Publisher publisher_;
  std::mutex closing_;
  std::unique_ptr<Outlet> outlet_;
  std::mutex mutex_;  // For making slots, and for the usher's end.
  std::optional<Usher> usher_;
  std::shared_ptr<const RosterPage> roster_;
  std::atomic<std::uint32_t> arrivals_ = 0;  // Those of the roster that have been admitted.
};

}  // namespace cistern::detail
