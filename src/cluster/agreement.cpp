#include "cluster/agreement.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cistern::detail {
namespace {

/// By weight: that one rank lacks something must not hide that another is broken.
enum Failure : int { NoFailure, Lack, NoRoom, BadArgument, BadDevice, OtherFailure };

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

Failure failure_of(const std::exception& error) {
  if (is_a<Unavailable>(error)) return Lack;
  if (is_a<OutOfMemory>(error) || is_a<std::bad_alloc>(error)) return NoRoom;
  if (is_a<InvalidArgument>(error)) return BadArgument;
  return is_a<DeviceError>(error) ? BadDevice : OtherFailure;
}

[[noreturn]] void throw_complaint(const Complaint& complaint) {
  const std::string text = fmt::format("rank {}: {}", complaint.rank, complaint.text);
  if (complaint.weight == Lack) throw Unavailable(text);
  if (complaint.weight == NoRoom) throw OutOfMemory(text);
  if (complaint.weight == BadArgument) throw InvalidArgument(text);
  if (complaint.weight == BadDevice) throw DeviceError(text);
  throw Error(text);
}

}  // namespace

void broadcast_text(const Cluster& cluster, std::string& text, int root) {
  std::size_t length = text.size();
  cluster.broadcast(length, root);
  text.resize(length);
  cluster.broadcast(std::span(text), root);
}

std::optional<Complaint> gravest_complaint(const Cluster& cluster, int weight, std::string text) {
  const std::vector<int> weights = cluster.all_gather(weight);
  const auto gravest = std::ranges::max_element(weights);
  if (*gravest == 0) return std::nullopt;
  const int rank = static_cast<int>(gravest - weights.begin());
  broadcast_text(cluster, text, rank);
  return Complaint{rank, *gravest, std::move(text)};
}

void together(const Cluster& cluster, const std::function<void()>& step) {
  if (cluster.size() == 1) return step();
  Failure failure = NoFailure;
  std::string reason;
  try {
    step();
  } catch (const std::exception& error) {
    failure = failure_of(error);
    reason = error.what();
  }
  if (const auto complaint = gravest_complaint(cluster, failure, reason))
    throw_complaint(*complaint);
}

}  // namespace cistern::detail
