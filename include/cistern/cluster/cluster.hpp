#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "cistern/memory/process_location.hpp"
#include "cistern/memory/sharing.hpp"
#include "cistern/memory/view.hpp"

namespace cistern {
namespace detail {
class ClusterState;
}

/// The processes of one MPI job. Copies name the same cluster, and the end of the last waits for no
/// collective call. A forked child cannot communicate through it, and its copy ends without effect.
///
/// Every rank makes the collective calls, in the same order and from one thread at a time. MPI's
/// own failures are thrown as `IoError`.
class Cluster {
 public:
  static constexpr int kMaxTag = 16383;

  /// Blocking, and collective the first time. All the processes that `mpirun` or `srun` started, or
  /// else this one alone, which loads no MPI. It starts MPI unless you have. In that case, an exit
  /// with status 0 finalises MPI and any other ends every rank. Throws `Unavailable` if there are
  /// other ranks and no MPI to reach them with.
  static Cluster world();

  // With no move operations, no cluster is ever empty.
  Cluster(const Cluster&) = default;
  Cluster& operator=(const Cluster&) = default;

  int rank() const;
  int size() const;

  /// The same among the ranks of this host.
  int local_rank() const;
  int local_size() const;

  /// The host's CUDA GPUs are dealt out by local rank. The CPU if there is none.
  Device device() const;

  /// Where a rank runs, and its `device()`.
  ProcessLocation location(int rank) const;

  /// Whether a rank is on this host.
  Scope scope(int rank) const;

  /// Blocking and collective. Returns once every rank has called it.
  void barrier() const;

  /// Blocking and collective. Says that every rank is about to exit. An exit with any status then
  /// finalises an MPI that `world` started, and cuts off no rank's output.
  void prepare_exit() const;

  /// Blocking and collective. Overwrites host memory with that of `root`, which has the same size.
  template <class T, std::size_t N>
  void broadcast(std::span<T, N> values, int root) const {
    static_assert(std::is_trivially_copyable_v<T>, "ranks exchange values as bytes");
    broadcast_bytes(std::as_writable_bytes(values), root);
  }
  template <class T>
  void broadcast(T& value, int root) const {
    broadcast(std::span(&value, 1), root);
  }

  /// Blocking and collective. Each rank's value, by rank.
  template <class T>
  std::vector<T> all_gather(const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>, "ranks exchange values as bytes");
    static_assert(!std::is_same_v<T, bool>, "std::vector<bool> holds no bools; gather a char");
    std::vector<T> values(size(), value);
    gather_bytes(std::as_bytes(std::span(&value, 1)), std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// Blocking and collective. Exports the shareable `allocation` of rank `owner`, and ignores that
  /// of the others. Each rank of its host gets a handle for `import_memory`, and the rest nothing.
  /// If one rank fails, all throw.
  std::optional<ExportedMemory> share(const Allocation& allocation, int owner) const;

  /// Blocking. Sends elements at any location, after the work queued on `stream`, and returns once
  /// `rank` has called `receive` and they may be overwritten. A GPU's memory needs a stream of that
  /// GPU. Both ranks throw `InvalidArgument` if their sizes differ. Transfers that run at once from
  /// one rank to another need a thread and a tag each.
  template <class T>
  void send(View<T> from, int rank, StreamRef stream) const {
    send_bytes(from.bytes(), rank, 0, stream);
  }
  template <class T>
  void send(View<T> from, int rank, int tag, StreamRef stream) const {
    send_bytes(from.bytes(), rank, tag, stream);
  }

  /// Blocking. The other side of `send`. On return, the host and any stream may read `to`.
  template <class T>
  void receive(View<T> to, int rank, StreamRef stream) const {
    receive_bytes(to.bytes(), rank, 0, stream);
  }
  template <class T>
  void receive(View<T> to, int rank, int tag, StreamRef stream) const {
    receive_bytes(to.bytes(), rank, tag, stream);
  }

 private:
  friend class detail::ClusterState;

  explicit Cluster(std::shared_ptr<detail::ClusterState> state) : state_(std::move(state)) {}

  void broadcast_bytes(std::span<std::byte> bytes, int root) const;
  void gather_bytes(std::span<const std::byte> mine, std::span<std::byte> all) const;
  void send_bytes(View<const std::byte> from, int rank, int tag, StreamRef stream) const;
  void receive_bytes(View<std::byte> to, int rank, int tag, StreamRef stream) const;

  std::shared_ptr<detail::ClusterState> state_;
};

namespace detail {

/// For `cistern/interop/mpi.hpp`. A handle's size tells the families of MPI apart.
Cluster adopt_communicator(int fortran_handle, std::size_t handle_bytes);

}  // namespace detail
}  // namespace cistern
