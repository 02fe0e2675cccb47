#include "cistern/cluster/cluster.hpp"
#include "cistern/memory/transfer.hpp"
#include "cluster/cluster_state.hpp"
#include "cluster/flow.hpp"

namespace cistern {
namespace {

/// What each side tells the other first.
struct Terms {
  std::uint64_t size_bytes = 0;
  std::uint64_t staged = 0;
};

void check_transfer(const detail::ClusterState& state, View<const std::byte> bytes, int rank,
                    int tag, StreamRef stream, const char* operation) {
  state.require_rank(rank, operation);
  if (rank == state.rank()) {
    throw InvalidArgument(operation, ": rank ", rank, " is this one; use copy");
  }
  if (tag < 0 || tag > Cluster::kMaxTag) {
    throw InvalidArgument(operation, ": there is no tag ", tag, "; use 0 to ", Cluster::kMaxTag);
  }
  const Location location = bytes.location();
  if (detail::is_staged(location) && stream.device() != location.device) {
    throw InvalidArgument(operation, ": a stream of ", stream.device(), " cannot reach ", location,
                          "; use a stream of ", location.device);
  }
  detail::refuse_recording(stream, operation);
}

Terms exchange_terms(const Terms& mine, const detail::Address& to, const detail::Address& from) {
  Terms theirs;
  auto heard = detail::Request::receive(std::as_writable_bytes(std::span(&theirs, 1)), from);
  detail::Request::send(std::as_bytes(std::span(&mine, 1)), to).wait();
  heard.wait();
  return theirs;
}

template <class Flow, class Byte>
void transfer(detail::ClusterState& state, View<Byte> bytes, int rank, int tag, StreamRef stream) {
  constexpr bool kSends = std::is_const_v<Byte>;
  const char* operation = kSends ? "send" : "receive";
  check_transfer(state, bytes, rank, tag, stream, operation);
  // The receiver's answer has a tag of its own, so that a transfer the other way cannot take it.
  const detail::Address forth = {state.group().calls(operation), rank, 2 * tag};
  const detail::Address back = {forth.communicator, rank, 2 * tag + 1};
  stream.wait();

  const Terms mine = {bytes.size(), detail::is_staged(bytes.location())};
  const Terms theirs =
      kSends ? exchange_terms(mine, forth, back) : exchange_terms(mine, back, forth);
  if (theirs.size_bytes != mine.size_bytes) {
    throw InvalidArgument(operation, ": this view has ", mine.size_bytes, " bytes, that of rank ",
                          rank, " has ", theirs.size_bytes, "; slice the larger one");
  }

  Flow flow(forth, detail::chunk_bytes_for(mine.staged != 0 || theirs.staged != 0), state.staging(),
            stream);
  flow.push(bytes);
  for (detail::Backoff backoff; flow.busy();) {
    if (flow.advance()) {
      backoff.note_progress();
    } else {
      backoff.pause(detail::Backoff::kForChunk);
    }
  }
  if (flow.failure()) std::rethrow_exception(flow.failure());
}

}  // namespace

void Cluster::send_bytes(View<const std::byte> from, int rank, int tag, StreamRef stream) const {
  transfer<detail::Outflow>(*state_, from, rank, tag, stream);
}

void Cluster::receive_bytes(View<std::byte> to, int rank, int tag, StreamRef stream) const {
  transfer<detail::Inflow>(*state_, to, rank, tag, stream);
}

}  // namespace cistern
