#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "channel/receiver/link.hpp"

namespace cistern::detail {

/// Turns the connections that senders make to a receiver into links, oldest first. Thread-safe.
class Intake {
 public:
  Intake(std::shared_ptr<Membership> membership, LagPolicy lag)
      : membership_(std::move(membership)), lag_(lag) {}

  /// Whether `front` may give a link. Makes no system call.
  bool has_news() const { return count_.load() != 0 || mail_.load() != membership_->place().mail; }

  /// The link that frames come from now, or null.
  std::shared_ptr<Link> front();

  /// Leaves the front link's queue. Gives the number of frames dropped since the last one taken.
  /// Unmapping large slots takes long, so that is left to `keep_watch`.
  std::uint64_t pop();

  /// Leaves every queue.
  void close() noexcept;

  /// For the receiver's own thread: takes in what has come. Whether the front link's sender has
  /// gone since the last call.
  bool keep_watch() noexcept;

 private:
  void collect();
  bool accept();
  bool greet();
  template <class Kind>
  void give_up(const Error& cause);
  std::uint64_t leave(Link& link);

  const std::shared_ptr<Membership> membership_;
  const LagPolicy lag_;
  std::atomic<std::uint32_t> mail_ = 0;
  std::atomic<std::size_t> count_ = 0;  // Of links, and the fault.
  std::mutex mutex_;
  std::deque<HandleSocket> callers_;  // They have yet to send a welcome.
  std::deque<std::shared_ptr<Link>> links_;
  std::vector<std::shared_ptr<Link>> retired_;
  std::exception_ptr fault_;
  bool front_gone_ = false;
};

}  // namespace cistern::detail
