#pragma once

#include <queue>
#include <vector>

#include "cistern/cluster/cluster.hpp"
#include "points/map/run.hpp"

// How cells travel between ranks.

namespace cistern::detail {

/// The rank that holds a voxel. A hash gives even shares of any map, with nothing to agree on.
int owner_of(const cpu::VoxelIndex& index, int ranks);

/// Collective. Sends each of `cells` to its owner, and returns the sorted lists that came here.
std::vector<Buffer<Cell>> send_to_owners(const Cluster& cluster, std::span<const Cell> cells);

/// Collective. Brings the sorted shares of all ranks past rank 0 in order, a few cells at a time.
class OrderedGather {
 public:
  OrderedGather(const Cluster& cluster, std::span<const Cell> share);

  /// For rank 0. See `CellFeed`.
  std::span<const Cell> next();

  /// Every rank's last call. Rank 0 lets pass what it has not asked for.
  void finish();

 private:
  struct Source {
    std::span<const Cell> ahead;
    std::vector<Cell> received;
    std::uint64_t unreceived = 0;
  };

  using Head = std::pair<cpu::VoxelIndex, int>;

  void receive(int rank);
  void offer(int rank);

  const Cluster& cluster_;
  std::span<const Cell> share_;
  std::vector<Source> sources_;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
  std::vector<Cell> merged_;
};

}  // namespace cistern::detail
