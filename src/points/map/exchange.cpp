#include "points/map/exchange.hpp"

#include <algorithm>
#include <utility>

namespace cistern::detail {
namespace {

constexpr std::size_t kCellsPerMessage = 2048;

void send_cells(const Cluster& cluster, std::span<const Cell> cells, int rank) {
  const std::array<std::uint64_t, 1> count = {cells.size()};
  cluster.send(host_view(count), rank, inline_stream());
  if (!cells.empty()) cluster.send(host_view(cells), rank, inline_stream());
}

Buffer<Cell> receive_cells(const Cluster& cluster, int rank) {
  std::array<std::uint64_t, 1> count{};
  cluster.receive(host_view(count), rank, inline_stream());
  Buffer<Cell> cells = allocate_cells(count[0]);
  if (!cells.empty()) cluster.receive(cells.view(), rank, inline_stream());
  return cells;
}

}  // namespace

int owner_of(const cpu::VoxelIndex& index, int ranks) {
  std::uint64_t hash = 0;
  for (const std::int32_t part : index) {
    hash = (hash + static_cast<std::uint32_t>(part)) * 0x9E37'79B9'7F4A'7C15;
    hash ^= hash >> 29;
  }
  return static_cast<int>((hash >> 32) * ranks >> 32);
}

std::vector<Buffer<Cell>> send_to_owners(const Cluster& cluster, std::span<const Cell> cells) {
  const int ranks = cluster.size();
  std::vector<std::size_t> counts(ranks);
  for (const Cell& cell : cells) ++counts[owner_of(cell.index, ranks)];
  std::vector<Buffer<Cell>> lists(ranks);
  std::vector<Cell*> ends(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    lists[rank] = allocate_cells(counts[rank]);
    ends[rank] = lists[rank].data();
  }
  for (const Cell& cell : cells) *ends[owner_of(cell.index, ranks)]++ = cell;

  // At each step the ranks form pairs, so no send waits for one that waits itself.
  for (int step = 0; step < ranks; ++step) {
    const int peer = (step + ranks - cluster.rank()) % ranks;
    if (peer == cluster.rank()) continue;
    const Buffer<Cell> outgoing = std::move(lists[peer]);
    if (cluster.rank() < peer) send_cells(cluster, outgoing.span(), peer);
    lists[peer] = receive_cells(cluster, peer);
    if (cluster.rank() > peer) send_cells(cluster, outgoing.span(), peer);
  }
  return lists;
}

OrderedGather::OrderedGather(const Cluster& cluster, std::span<const Cell> share)
    : cluster_(cluster), share_(share) {
  const std::vector<std::size_t> sizes = cluster.all_gather(share.size());
  if (cluster.rank() != 0) return;
  sources_.resize(sizes.size());
  sources_[0].ahead = share;
  for (int rank = 1; rank < cluster.size(); ++rank) sources_[rank].unreceived = sizes[rank];
  for (int rank = 0; rank < cluster.size(); ++rank) offer(rank);
}

std::span<const Cell> OrderedGather::next() {
  if (sources_.size() == 1) return std::exchange(sources_[0].ahead, {});
  merged_.clear();
  while (!heads_.empty() && merged_.size() < kCellsPerMessage) {
    const int rank = heads_.top().second;
    heads_.pop();
    std::span<const Cell>& ahead = sources_[rank].ahead;
    merged_.push_back(ahead.front());
    ahead = ahead.subspan(1);
    offer(rank);
  }
  return merged_;
}

void OrderedGather::finish() {
  for (int rank = 0; rank < std::ssize(sources_); ++rank) {
    while (sources_[rank].unreceived > 0) receive(rank);
  }
  for (std::size_t at = 0; cluster_.rank() != 0 && at < share_.size(); at += kCellsPerMessage) {
    const auto message = share_.subspan(at, std::min(kCellsPerMessage, share_.size() - at));
    cluster_.send(host_view(message), 0, inline_stream());
  }
}

void OrderedGather::receive(int rank) {
  Source& source = sources_[rank];
  source.received.resize(std::min<std::uint64_t>(source.unreceived, kCellsPerMessage));
  cluster_.receive(host_view(source.received), rank, inline_stream());
  source.unreceived -= source.received.size();
  source.ahead = source.received;
}

void OrderedGather::offer(int rank) {
  const Source& source = sources_[rank];
  if (source.ahead.empty() && source.unreceived > 0) receive(rank);
  if (!source.ahead.empty()) heads_.emplace(source.ahead.front().index, rank);
}

}  // namespace cistern::detail
