#include "channel/remote/hub.hpp"

#include <system_error>

namespace cistern::detail::remote {

Hub& Hub::of(const Cluster& cluster) {
  ClusterState& state = ClusterState::of(cluster);
  return static_cast<Hub&>(
      state.group().service("channel", [&] { return std::make_unique<Hub>(state); }));
}

Hub::Hub(ClusterState& cluster)
    : wire_(cluster.group(), cluster.remote_ranks()),
      inlets_(wire_, cluster.staging()),
      outlets_(wire_, cluster.staging()) {
  try {
    thread_ = os::start_quiet_thread("cistern-hub", [this] { serve(); });
  } catch (const std::system_error& error) {
    throw OutOfMemory("channel: the thread that reaches other hosts cannot start (", error.what(),
                      "); raise the limit on threads");
  }
}

void Hub::run_until(const std::function<bool()>& step) {
  if (origin_.forked()) throw InvalidState("channel: a forked child cannot reach other hosts");
  std::future<void> done;
  {
    const std::lock_guard lock(mutex_);
    if (ended_) std::rethrow_exception(ended_);
    done = new_errands_.emplace_back(Errand{&step}).done.get_future();
  }
  nudge();
  done.get();
}

void Hub::run(const std::function<void()>& errand) {
  run_until([&] {
    errand();
    return true;
  });
}

void Hub::nudge() {
  {
    const std::lock_guard lock(mutex_);
    has_news_ = true;
  }
  nudged_.notify_one();
}

void Hub::stop() noexcept {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  nudge();
  thread_.join();
}

void Hub::serve() {
  // A cluster outlives its channels, so only finalisation finds any still open.
  std::exception_ptr reason = std::make_exception_ptr(
      InvalidState("channel: MPI has been finalised; end the channel before MPI_Finalize"));
  try {
    Backoff backoff;
    for (bool closing = false; !closing || !inlets_.empty() || !outlets_.empty();) {
      std::unique_lock lock(mutex_);
      if (!closing) errands_.splice(errands_.end(), new_errands_);
      const bool starts_closing = stopping_ && !std::exchange(closing, true);
      const bool nudged = std::exchange(has_news_, false);
      lock.unlock();
      const bool moved = make_round();
      if (starts_closing) {
        inlets_.report(reason);
        inlets_.close_all();
        outlets_.report(reason);
        outlets_.close_all();
      } else if (moved || nudged) {
        backoff.note_progress();
      } else {
        rest(backoff);
      }
    }
  } catch (const std::exception&) {
    // The links stay, since a failed MPI may still use their memory.
    reason = std::current_exception();
    inlets_.report(reason);
    outlets_.report(reason);
    outlets_.stop_links();
  }
  const std::lock_guard lock(mutex_);
  ended_ = reason;
  errands_.splice(errands_.end(), new_errands_);
  for (Errand& errand : errands_) errand.done.set_exception(reason);
}

bool Hub::make_round() {
  bool moved = false;
  while (const std::optional<Mail> mail = wire_.collect()) {
    inlets_.handle(*mail);
    outlets_.handle(*mail);
    moved = true;
  }
  moved = run_errands() || moved;
  moved = inlets_.advance() || moved;
  moved = outlets_.advance() || moved;
  flushed_ = wire_.flush();
  return moved;
}

bool Hub::run_errands() {
  const auto finishes = [](Errand& errand) {
    try {
      if (!(*errand.step)()) return false;
      errand.done.set_value();
    } catch (...) {
      errand.done.set_exception(std::current_exception());
    }
    return true;
  };
  return errands_.remove_if(finishes) > 0;
}

void Hub::rest(const Backoff& backoff) {
  const bool transferring = inlets_.transferring() || outlets_.transferring();
  const auto pause = backoff.next_pause(transferring ? Backoff::kForChunk : Backoff::kForAnswer);
  if (pause.count() == 0) {
    // A busy thread on this core would leave a transfer one poll for each of its time slices.
    if (!transferring) std::this_thread::yield();
    return;
  }
  std::unique_lock lock(mutex_);
  const auto has_news = [this] { return has_news_; };
  if (!stopping_ && flushed_ && errands_.empty() && inlets_.empty() && outlets_.empty()) {
    nudged_.wait(lock, has_news);
  } else {
    nudged_.wait_for(lock, pause, has_news);
  }
}

}  // namespace cistern::detail::remote
