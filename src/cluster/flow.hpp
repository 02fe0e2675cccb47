#pragma once

#include <deque>
#include <exception>
#include <optional>
#include <vector>

#include "cluster/request.hpp"
#include "cluster/staging.hpp"

namespace cistern::detail {

/// Moves views to or from one rank, in order and a few chunks at a time, so that a GPU's copies
/// overlap MPI's messages. Both ranks push the same sizes. No call blocks.
///
/// Only MPI's failures are thrown. After any other, the flow goes on exchanging messages, so that
/// the other rank does not wait for ever: a sender's are empty, and a receiver's are thrown away.
class Flow {
 public:
  /// `stream` is that of the views' GPU, and unused for host memory.
  Flow(const Address& peer, std::size_t chunk_bytes, StagingPools& pools, StreamRef stream)
      : peer_(peer), chunk_bytes_(chunk_bytes), pools_(pools), stream_(stream) {}

  /// Whether anything is on its way. The flow and the views must stay until nothing is.
  bool busy() const { return !waiting_.empty() || !moving_.empty(); }

  /// How many more views are done with since the last call.
  std::size_t take_finished() { return std::exchange(finished_, 0); }

  /// The first failure. Views that have finished with one may be incomplete.
  const std::exception_ptr& failure() const { return failure_; }

 protected:
  struct Part {
    View<std::byte> bytes;  ///< Empty for what is thrown away.
    std::size_t size_bytes = 0;
    bool last = true;  ///< Of its view.
  };

  struct Chunk {
    Part part;
    std::optional<Stage> stage;
    std::optional<Request> request;
    bool arrived = false;
  };

  /// The next chunk, which is now moving. Null if there is none, or enough are.
  Chunk* cut_chunk();
  void finish_chunk();

  /// Gives a chunk of a GPU's memory its stage.
  Stage& set_stage(Chunk& chunk);

  /// Runs `work` unless the flow has failed, and keeps what it throws.
  template <class Work>
  void attempt(Work work) {
    try {
      if (!failure_) work();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }

  const Address peer_;
  const std::size_t chunk_bytes_;
  StagingPools& pools_;
  const StreamRef stream_;
  std::deque<Part> waiting_;
  std::deque<Chunk> moving_;
  // A pool would take these for busy while the stream copies later chunks, and grow.
  std::vector<Stage> spare_stages_;
  std::size_t finished_ = 0;
  std::exception_ptr failure_;
};

class Outflow : public Flow {
 public:
  using Flow::Flow;

  void push(View<const std::byte> from) { waiting_.push_back({writable(from), from.size()}); }

  /// Whether it got anywhere.
  bool advance();

 private:
  bool send_when_staged(Chunk& chunk);
};

class Inflow : public Flow {
 public:
  using Flow::Flow;

  void push(View<std::byte> to) { waiting_.push_back({to, to.size()}); }

  /// Takes a view's messages, and throws them away.
  void skip(std::size_t size_bytes) { waiting_.push_back({{}, size_bytes}); }

  /// Whether it got anywhere.
  bool advance();

 private:
  std::span<std::byte> landing_place(Chunk& chunk);
  void unload(Chunk& chunk);
};

}  // namespace cistern::detail
