#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "cluster/mailbox.hpp"

namespace cistern::detail {

/// A thread that uses a group's mailbox.
class GroupService {
 public:
  virtual ~GroupService() = default;

  /// Blocking. It calls MPI no more after this, which may come twice.
  virtual void stop() noexcept = 0;
};

/// What a cluster has of MPI. It outlives the cluster until every rank has let go.
class Group {
 public:
  /// Blocking and collective.
  explicit Group(MpiHandle communicator);

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// For the calls of `Cluster`. Throws `InvalidState` unless this thread may call MPI now.
  MpiHandle calls(const char* operation) const;

  /// For the service alone, like the mailbox that uses it.
  MpiHandle background() const { return background_; }
  Mailbox& mailbox() { return mailbox_; }

  /// The group's one service, which the first call makes. Throws as `calls` does, and unless MPI
  /// allows any thread.
  GroupService& service(const char* operation,
                        const std::function<std::unique_ptr<GroupService>()>& make);

  /// Whether this is a forked child, whose MPI is a copy that must be left alone.
  bool inherited() const;

  /// Blocking. Stops the service, and refuses later calls.
  void retire() noexcept;
  bool retired() const { return retired_; }

  /// After `retire`. Collective, and never blocks: call it until it is true.
  bool close();

 private:
  MpiHandle duplicate(MpiHandle communicator);

  int rank_ = 0;
  int size_ = 0;
  MpiHandle calls_;
  MpiHandle background_;
  Mailbox mailbox_;
  const MpiThreads threads_;
  const long process_;

  std::mutex mutex_;
  std::unique_ptr<GroupService> service_;
  std::atomic<bool> retired_ = false;
};

}  // namespace cistern::detail
