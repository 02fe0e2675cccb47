#include "cluster/mailbox.hpp"

#include <numeric>

namespace cistern::detail {

void Mailbox::post(int rank, std::vector<std::byte> bytes) {
  Posted& posted = posted_[rank].emplace_back(Posted{std::move(bytes)});
  posted.request = Request::send(posted.bytes, {communicator_, rank, kTag});
  ++sent_[rank];
}

std::optional<Mailbox::Letter> Mailbox::collect() {
  if (!arrival_) {
    inbox_.resize(kMaxBytes);
    arrival_ = Request::receive(inbox_, {communicator_, kAnyRank, kTag});
  }
  if (!arrival_->done()) return std::nullopt;
  const Letter letter = {arrival_->rank(), std::span(inbox_).first(arrival_->size_bytes())};
  arrival_.reset();
  ++collected_;
  return letter;
}

bool Mailbox::flush() {
  for (auto next = posted_.begin(); next != posted_.end();) {
    std::deque<Posted>& queue = next->second;
    while (!queue.empty() && queue.front().request.done()) queue.pop_front();
    next = queue.empty() ? posted_.erase(next) : std::next(next);
  }
  return posted_.empty();
}

bool Mailbox::close() {
  if (!census_) {
    due_.resize(sent_.size());
    census_.emplace("cluster", mpi().all_to_all, sent_.data(), due_.data(),
                    static_cast<int>(sizeof(std::uint64_t)), communicator_);
  }
  while (collect()) continue;
  if (!flush() || !census_->done()) return false;
  if (collected_ < std::accumulate(due_.begin(), due_.end(), std::uint64_t{0})) return false;
  arrival_->cancel();
  return true;
}

}  // namespace cistern::detail
