#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "channel/names.hpp"
#include "channel/sender/queue_writer.hpp"
#include "channel/sender/slot.hpp"
#include "cistern/channel/sender.hpp"
#include "memory/pool/spin_lock.hpp"
#include "os/threads.hpp"

namespace cistern::detail {

/// A sender's slots and queue, and the frames on their way from one to the other. Thread-safe.
class Outbox {
 public:
  Outbox(ChannelName name, std::size_t depth);

  /// Deletes one that is closed: now, or at the end of its last loan.
  struct Disown {
    void operator()(Outbox* outbox) const noexcept;
  };

  const os::Origin& origin() const { return origin_; }
  const Allocation& control_memory() const { return control_memory_; }
  Bell& bell() const { return control_.sender_bell; }
  std::size_t depth() const { return depth_; }

  /// One thread at a time adds slots.
  void add_slot(Buffer<std::byte> bytes);
  std::size_t slots() const { return slot_count_.load(); }
  const Buffer<std::byte>& slot_memory(std::size_t index) const { return slots_[index]->source; }

  struct Lent {
    Slot* slot = nullptr;
    bool needs_slot = false;  ///< Else a receiver holds the sender back.
  };
  /// Throws a kept fault. Unless `may_grow`, it drops frames to free a slot.
  Lent lend(bool may_grow);

  /// The usual case of `lend`, or else null.
  Slot* lend_at_once();

  /// Makes the frame receivable after the earlier ones. False, with no effect, unless that is now.
  bool publish_at_once(Slot& slot);

  /// Makes the frame receivable after `marks`. True if that is left to `settle_next`.
  bool publish(Slot& slot, std::vector<Event> marks);
  void abandon(Slot& slot) noexcept;

  bool has_unsettled() const { return unsettled_.load() != 0; }

  /// Blocking, for one thread. Waits for the marks of the oldest such frame.
  void settle_next();

  /// Blocking. Waits for the frames that were published and the loans that were abandoned.
  void flush();

  /// Ends the loans, and then the stream.
  void close(Control::State state);

  /// The next call that can throws it: once or, if it is `lasting`, every time.
  void keep_fault(std::exception_ptr fault, bool lasting = false);
  void throw_kept_fault();
  void require_open(const char* operation) const;

  void admit(std::size_t seat, Terms terms);
  void evict(std::size_t seat, bool lost);
  void hold_back(bool held);

  SenderStats stats();

  // These take no lock, which could cost a sender a system call.
  std::uint64_t published() const { return published_.load(std::memory_order_relaxed); }
  std::uint64_t bytes_published() const { return bytes_.load(std::memory_order_relaxed); }
  std::uint64_t dropped() const { return queue_.dropped(); }  ///< Not while admitting or evicting.
  Control& control() const { return control_; }

 private:
  struct Unsettled {
    Slot* slot;
    std::vector<Event> marks;
  };

  // These require the mutex.
  void commit(Slot& slot);
  void take_back(Slot& slot);
  void throw_fault();

  const ChannelName name_;
  const std::size_t depth_;
  const os::Origin origin_;
  const Allocation control_memory_;
  Control& control_;
  std::vector<std::unique_ptr<Slot>> slots_;  // Of a fixed size, so that reading takes no lock.
  std::atomic<std::size_t> slot_count_ = 0;
  std::atomic<std::size_t> unsettled_ = 0;
  std::atomic<std::uint64_t> published_ = 0;
  std::atomic<std::uint64_t> bytes_ = 0;

  SpinLock mutex_;
  std::condition_variable_any settled_;
  QueueWriter queue_;
  std::deque<Unsettled> waiting_;
  std::size_t loans_ = 0;
  std::size_t reserved_ = 0;  // Those, and the slots that await streams.
  std::uint64_t receivers_lost_ = 0;
  std::exception_ptr fault_;
  std::exception_ptr lasting_fault_;
  bool held_back_ = false;
  std::atomic<bool> closed_ = false;
  bool disowned_ = false;
};

}  // namespace cistern::detail
