#include "channel/receiver/intake.hpp"

#include <system_error>

namespace cistern::detail {
namespace {

/// Later senders wait in the listener, so an idle receiver's handles do not pile up.
constexpr std::size_t kMostLinks = 8;

}  // namespace

std::shared_ptr<Link> Intake::front() {
  const std::lock_guard lock(mutex_);
  if (links_.empty()) collect();
  if (!links_.empty()) return links_.front();
  if (fault_) std::rethrow_exception(fault_);
  return nullptr;
}

std::uint64_t Intake::leave(Link& link) {
  return link.greeting().refusal == Refusal::None ? link.queue().leave() : 0;
}

std::uint64_t Intake::pop() {
  const std::lock_guard lock(mutex_);
  const std::uint64_t dropped = leave(*links_.front());
  retired_.push_back(std::move(links_.front()));
  links_.pop_front();
  --count_;
  front_gone_ = false;
  return dropped;
}

void Intake::close() noexcept {
  membership_->place().leaving = 1;
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Link>& link : links_) leave(*link);
  membership_->page().places[RosterPage::kSender].bell.ring();
}

bool Intake::keep_watch() noexcept {
  std::vector<std::shared_ptr<Link>> retired;  // They end after the lock.
  const std::lock_guard lock(mutex_);
  retired.swap(retired_);
  try {
    if (mail_.load() != membership_->place().mail) collect();
  } catch (const std::exception&) {
    // The receiver meets the same error when it needs what has come.
  }
  const bool gone = !links_.empty() && links_.front()->sender_status() != ChannelStatus::Ok;
  return gone && !std::exchange(front_gone_, true);
}

void Intake::collect() {
  const std::uint32_t mail = membership_->place().mail;
  while (links_.size() < kMostLinks && !fault_) {
    while (callers_.size() < 2 && accept()) continue;
    // Senders take turns, so one that is silent and not the last has died.
    if (callers_.empty() || (!greet() && callers_.size() == 1)) break;
    callers_.pop_front();
  }
  for (const std::shared_ptr<Link>& link : links_) link->collect();
  if (links_.size() < kMostLinks) mail_ = mail;
}

bool Intake::accept() {
  try {
    const std::optional<os::Handle> connection = membership_->listener().accept();
    if (connection) callers_.emplace_back(NativeHandle(*connection));
    return connection.has_value();
  } catch (const std::system_error& error) {
    throw IoError("receive: the sender of ", membership_->name().label(), " cannot be answered (",
                  error.code().message(), "); if handles are short, raise the limit (ulimit -n)");
  }
}

/// Whether the oldest caller has been dealt with.
bool Intake::greet() {
  std::optional<Welcome> welcome;
  try {
    welcome = callers_.front().receive<Welcome>(HandleSocket::Timeout{});
    if (!welcome) return false;
    if (welcome->descriptor.receiver != membership_->incarnation()) return true;
    links_.push_back(
        std::make_shared<Link>(membership_, std::move(callers_.front()), *welcome, lag_));
    ++count_;
  } catch (const PeerClosed&) {
    // It has died before its first frame.
  } catch (const IoError& error) {
    if (!welcome) throw;  // The message is still there.
    give_up<IoError>(error);
  } catch (const OutOfMemory& error) {
    give_up<OutOfMemory>(error);
  } catch (const Error& error) {
    give_up<FormatError>(error);
  }
  return true;
}

/// It has a seat in a queue that is out of its reach, and must not hold the sender back.
template <class Kind>
void Intake::give_up(const Error& cause) {
  fault_ = std::make_exception_ptr(Kind("receive: the queue of ", membership_->name().label(),
                                        " cannot be opened (", cause.what(),
                                        "); this receiver has left it, so make a new one"));
  ++count_;
  membership_->place().leaving = 1;
}

}  // namespace cistern::detail
