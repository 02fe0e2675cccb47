#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "channel/remote/inlets.hpp"
#include "channel/remote/outlets.hpp"
#include "cluster/cluster_state.hpp"
#include "os/threads.hpp"

namespace cistern::detail::remote {

/// The thread that moves a cluster's frames. It polls while this rank has an end of a channel, and
/// sleeps otherwise. Others reach its state through errands, so none of that needs a lock.
class Hub final : public GroupService {
 public:
  /// Starts it if need be. Throws `InvalidState` if MPI does not allow that.
  static Hub& of(const Cluster& cluster);

  explicit Hub(ClusterState& cluster);
  ~Hub() override { stop(); }

  // For errands alone.
  Inlets& inlets() { return inlets_; }
  Outlets& outlets() { return outlets_; }

  /// Blocking. The thread calls `step` in each round, after reading the mail, until it is true.
  /// Throws what it throws or, once the thread has ended, why that has.
  void run_until(const std::function<bool()>& step);
  void run(const std::function<void()>& errand);

  /// Starts the next round now.
  void nudge();

  void stop() noexcept override;

 private:
  struct Errand {
    const std::function<bool()>* step;
    std::promise<void> done;
  };

  void serve();
  bool make_round();
  bool run_errands();
  void rest(const Backoff& backoff);

  Wire wire_;
  Inlets inlets_;
  Outlets outlets_;
  std::list<Errand> errands_;
  bool flushed_ = true;
  const os::Origin origin_;

  std::mutex mutex_;
  std::condition_variable nudged_;
  std::list<Errand> new_errands_;
  bool has_news_ = false;
  bool stopping_ = false;
  std::exception_ptr ended_;
  std::thread thread_;
};

}  // namespace cistern::detail::remote
