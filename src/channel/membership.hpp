#pragma once

#include <optional>

#include "channel/roster.hpp"
#include "os/local_listener.hpp"

namespace cistern::detail {

/// One end's place in a channel's roster, which it keeps until its own end or its process's.
class Membership {
 public:
  /// Blocking. Takes the sender's place or, given a receiver's terms, a seat.
  Membership(const ChannelName& name, std::optional<Terms> terms);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership();

  const ChannelName& name() const { return roster_->name(); }
  RosterPage& page() const { return roster_->page(); }
  std::shared_ptr<const RosterPage> share_page() const { return roster_->share_page(); }
  std::size_t index() const { return index_; }
  RosterPage::Place& place() const { return page().places[index_]; }
  Incarnation incarnation() const { return incarnation_; }

  /// A receiver's socket, to which each sender connects.
  os::LocalListener& listener() { return listener_.value(); }

  /// For one thread, once a watch period. It looks for deaths that no lifeline shows.
  void keep_watch() noexcept;

 private:
  void join(const ChannelName& name, std::optional<Terms> terms);
  void agree_on_version();
  std::size_t free_seat() const;

  std::optional<Roster> roster_;
  std::size_t index_ = RosterPage::kSender;
  Incarnation incarnation_ = 0;
  std::optional<os::LocalListener> listener_;
  std::optional<os::Lifeline> lifeline_;
  os::Deadline next_search_;
};

}  // namespace cistern::detail
