#include "cluster/cluster_state.hpp"

#include "cluster/session.hpp"

namespace cistern::detail {

ClusterState::ClusterState(MpiHandle communicator) : group_(open_group(communicator)) {
  // The hosts decide the devices, so those take a second round.
  gather_locations(Device::cpu());
  for (int other = 0; other < size(); ++other) {
    if (scope_between(locations_[rank()], locations_[other]) == Scope::Remote) {
      remote_ranks_.push_back(other);
    } else if (other < rank()) {
      ++local_rank_;
    }
  }
  gather_locations(device());
}

ClusterState::~ClusterState() {
  if (group_) release_group(*group_);
}

void ClusterState::gather_locations(Device device) {
  const ProcessLocation here = ProcessLocation::current(device);
  locations_.resize(size());
  Request("cluster", mpi().all_gather, &here, locations_.data(), static_cast<int>(sizeof here),
          group_->calls("cluster"))
      .wait();
}

Device ClusterState::device() const {
  const std::vector<Device> gpus = Device::all(DeviceKind::Cuda);
  return gpus.empty() ? Device::cpu() : gpus[local_rank_ % gpus.size()];
}

ProcessLocation ClusterState::location(int rank) const {
  require_rank(rank, "location");
  // A lone process that never asks does not start a GPU's driver.
  return group_ ? locations_[rank] : ProcessLocation::current(device());
}

void ClusterState::require_rank(int rank, const char* operation) const {
  if (rank < 0 || rank >= size()) {
    throw InvalidArgument(operation, ": there is no rank ", rank, "; use 0 to ", size() - 1);
  }
}

}  // namespace cistern::detail
