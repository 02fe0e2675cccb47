#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "channel/receiver/held_frame.hpp"
#include "channel/receiver/watcher.hpp"
#include "channel/remote.hpp"
#include "channel/wait.hpp"

namespace cistern::detail {

/// Takes frames from one sender after another: from its link in place or by a copy, or from another
/// host. `receiver_state.cpp` has its life and its waiting, and `taking.cpp` the frames' ways in.
class ReceiverState {
 public:
  ReceiverState(std::string_view name, Pool pool, const ReceiverOptions& options);
  ReceiverState(const ReceiverState&) = delete;
  ReceiverState& operator=(const ReceiverState&) = delete;
  ~ReceiverState();

  const os::Origin& origin() const { return origin_; }

  /// `stream` may be null.
  ChannelResult<Frame> receive(ChannelTimeout timeout, const StreamRef* stream);

  const NativeHandle& poll_handle();
  void cancel();
  std::optional<ChannelRoute> route() const;
  ReceiverStats stats() const;

 private:
  using Result = ChannelResult<Frame>;

  /// One thread adds to it, and any reads it.
  class Tally {
   public:
    void add(std::uint64_t count) { total_.store(total() + count, std::memory_order_relaxed); }
    std::uint64_t total() const { return total_.load(std::memory_order_relaxed); }

   private:
    std::atomic<std::uint64_t> total_ = 0;
  };

  void await_admission() const;
  Result await_frame(ChannelTimeout timeout, const StreamRef* stream);
  bool has_news();
  void update_flag();

  // These give false, and leave `result` alone, if there is nothing to tell yet.
  bool take(Result& result, const StreamRef* stream);
  bool take_local(HeldFrame& hand, Result& result, const StreamRef* stream);
  bool take_claimed(HeldFrame& hand, const FrameHeader& header, Result& result,
                    const StreamRef* stream);

  // The rare steps, which are kept out of the code of the usual one.
  [[gnu::noinline]] bool take_remote(HeldFrame& hand, Result& result);
  [[gnu::noinline]] void take_copy(HeldFrame& hand, const Link::MappedSlot& slot, Result& result);
  [[gnu::noinline]] bool adopt_link();
  [[gnu::noinline]] void drop_link();
  [[gnu::noinline]] const Link::MappedSlot* map_slot(std::size_t index);

  void note_route(const ChannelRoute& route);
  std::shared_ptr<Bell> roster_bell() const;

  const os::Origin origin_;
  Pool pool_;
  const Location wanted_;
  const bool allows_copy_;
  Waiter waiter_;
  const std::shared_ptr<Hands> hands_;
  const std::shared_ptr<Membership> membership_;
  Intake intake_;
  std::shared_ptr<Link> link_;
  bool link_copies_ = false;
  bool remote_sender_ = false;  // Its last word has yet to come.
  std::optional<Stream> copier_;

  Tally received_;
  Tally dropped_;
  Tally bytes_copied_;
  Tally slots_mapped_;
  mutable std::mutex route_mutex_;
  std::optional<ChannelRoute> route_;

  std::optional<Watcher> watcher_;
  std::unique_ptr<Inlet> inlet_;
};

}  // namespace cistern::detail
