#pragma once

#include <memory>
#include <vector>

#include "cistern/cluster/cluster.hpp"
#include "cluster/group.hpp"
#include "cluster/staging.hpp"

namespace cistern::detail {

class ClusterState {
 public:
  /// One rank, with no MPI.
  ClusterState() = default;

  /// Blocking and collective.
  explicit ClusterState(MpiHandle communicator);

  ClusterState(const ClusterState&) = delete;
  ClusterState& operator=(const ClusterState&) = delete;
  ~ClusterState();

  static ClusterState& of(const Cluster& cluster) { return *cluster.state_; }
  static Cluster wrap(std::shared_ptr<ClusterState> state) { return Cluster(std::move(state)); }

  int rank() const { return group_ ? group_->rank() : 0; }
  int size() const { return group_ ? group_->size() : 1; }
  int local_rank() const { return local_rank_; }
  Device device() const;
  ProcessLocation location(int rank) const;

  /// Ascending.
  const std::vector<int>& remote_ranks() const { return remote_ranks_; }

  /// There is one if `size()` is above 1.
  Group& group() const { return *group_; }

  StagingPools& staging() { return staging_; }

  /// Throws `InvalidArgument` unless the cluster has that rank.
  void require_rank(int rank, const char* operation) const;

 private:
  void gather_locations(Device device);

  std::shared_ptr<Group> group_;
  std::vector<ProcessLocation> locations_;
  std::vector<int> remote_ranks_;
  int local_rank_ = 0;
  StagingPools staging_;
};

}  // namespace cistern::detail
