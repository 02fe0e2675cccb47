#include "cistern/cluster/cluster.hpp"

#include <algorithm>

#include "cluster/cluster_state.hpp"
#include "cluster/launcher.hpp"
#include "cluster/session.hpp"

namespace cistern {
namespace {

using detail::ClusterState;
using detail::mpi;
using detail::Request;

std::shared_ptr<ClusterState> join_world() {
  if (!detail::launched_with_others()) return std::make_shared<ClusterState>();
  detail::start_mpi();
  auto state = std::make_shared<ClusterState>(mpi().world());
  if (state->size() == 1) {
    throw Unavailable("cluster: the launcher started several ranks, but MPI sees one; use the ",
                      "mpirun of the MPI that Cistern was built with, or srun --mpi=pmix");
  }
  detail::claim_rank();
  return state;
}

}  // namespace

Cluster Cluster::world() {
  // Never destroyed, so that static objects may use it for as long as MPI runs.
  static const Cluster& world = *new Cluster(join_world());
  return world;
}

Cluster detail::adopt_communicator(int fortran_handle, std::size_t handle_bytes) {
  if (handle_bytes != mpi().handle_bytes || mpi().phase() != MpiPhase::Running) {
    throw Unavailable("cluster: the program uses another MPI than Cistern's plug-in; build both ",
                      "with the same one");
  }
  MpiHandle communicator = 0;
  if (!mpi().from_fortran(fortran_handle, &communicator)) {
    throw InvalidArgument("cluster: the communicator is null or joins two groups; pass an ",
                          "intracommunicator that this rank is in");
  }
  return ClusterState::wrap(std::make_shared<ClusterState>(communicator));
}

int Cluster::rank() const { return state_->rank(); }
int Cluster::size() const { return state_->size(); }
int Cluster::local_rank() const { return state_->local_rank(); }
int Cluster::local_size() const { return size() - static_cast<int>(state_->remote_ranks().size()); }
Device Cluster::device() const { return state_->device(); }
ProcessLocation Cluster::location(int rank) const { return state_->location(rank); }

Scope Cluster::scope(int rank) const {
  state_->require_rank(rank, "scope");
  return std::ranges::binary_search(state_->remote_ranks(), rank) ? Scope::Remote : Scope::Local;
}

void Cluster::barrier() const {
  if (size() > 1) Request("barrier", mpi().barrier, state_->group().calls("barrier")).wait();
}

void Cluster::prepare_exit() const {
  barrier();
  if (size() > 1) detail::expect_common_exit();
}

void Cluster::broadcast_bytes(std::span<std::byte> bytes, int root) const {
  state_->require_rank(root, "broadcast");
  if (size() == 1) return;
  const detail::MpiHandle communicator = state_->group().calls("broadcast");
  // Many bytes need steady polling, and a few are mostly a wait for the root.
  const auto spin =
      bytes.size() > (64 << 10) ? detail::Backoff::kForChunk : detail::Backoff::kForAnswer;
  while (!bytes.empty()) {
    const std::size_t count = std::min(bytes.size(), detail::kHostChunkBytes);
    Request("broadcast", mpi().broadcast, bytes.data(), static_cast<int>(count), root, communicator)
        .wait(spin);
    bytes = bytes.subspan(count);
  }
}

void Cluster::gather_bytes(std::span<const std::byte> mine, std::span<std::byte> all) const {
  if (size() == 1) return;
  Request("all_gather", mpi().all_gather, mine.data(), all.data(), static_cast<int>(mine.size()),
          state_->group().calls("all_gather"))
      .wait();
}

}  // namespace cistern
