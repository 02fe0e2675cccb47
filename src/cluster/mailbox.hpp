#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "cluster/request.hpp"

namespace cistern::detail {

/// Small messages between any two ranks, in order, that never block. A rank need not read its own:
/// they are counted, so that closing can clear them all out of MPI. One thread at a time.
class Mailbox {
 public:
  static constexpr std::size_t kMaxBytes = 68 << 10;

  /// The communicator's other tags are free for other uses.
  static constexpr int kTag = 0;

  struct Letter {
    int rank = 0;
    std::span<const std::byte> bytes;  ///< Valid until the next `collect`.
  };

  Mailbox(MpiHandle communicator, int ranks) : communicator_(communicator), sent_(ranks) {}

  void post(int rank, std::vector<std::byte> bytes);
  std::optional<Letter> collect();

  /// Whether MPI is done with all that was posted.
  bool flush();

  /// Collective, and never blocks: call it until it is true. Nothing may be posted from then on.
  bool close();

 private:
  struct Posted {
    std::vector<std::byte> bytes;
    Request request;
  };

  MpiHandle communicator_;
  std::map<int, std::deque<Posted>> posted_;  // By rank.
  std::vector<std::uint64_t> sent_;           // Likewise.

  std::vector<std::byte> inbox_;
  std::optional<Request> arrival_;
  std::uint64_t collected_ = 0;

  std::vector<std::uint64_t> due_;  // What each rank has sent to this one.
  std::optional<Request> census_;
};

}  // namespace cistern::detail
