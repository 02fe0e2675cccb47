#include "channel/sender/queue_writer.hpp"

#include <algorithm>
#include <bit>

namespace cistern::detail {
namespace {

constexpr std::uint64_t kHurryNs = 20'000;

}  // namespace

QueueWriter::QueueWriter(Control& control, std::size_t depth) : control_(control), depth_(depth) {
  readers_.reserve(ChannelLimits::kReceivers);
  lingering_.reserve(ChannelLimits::kSlots);
  free_.reserve(ChannelLimits::kSlots);
}

void QueueWriter::admit(std::size_t seat, Terms terms) {
  Control::Seat& shared = control_.seats.at(seat);
  shared.left = 0;
  shared.cursor = head_;
  shared.dropped = 0;
  for (std::size_t hand = 0; hand < terms.max_held; ++hand) shared.held.at(hand) = 0;
  readers_.push_back({&shared, terms});
}

void QueueWriter::evict(std::size_t seat) {
  const auto reader = std::ranges::find(readers_, &control_.seats.at(seat), &Reader::seat);
  if (reader == readers_.end()) return;
  dropped_by_evicted_ += dropped_by(*reader);
  readers_.erase(reader);
  reclaim();
}

bool QueueWriter::has_room(std::size_t reserved) {
  if (head_ + reserved - floor_ >= depth_) reclaim();
  return head_ + reserved - floor_ < depth_;
}

std::optional<std::uint32_t> QueueWriter::next_slot() const {
  return free_.empty() ? std::nullopt : std::optional(free_.back());
}

std::optional<std::uint32_t> QueueWriter::take_slot() {
  if (free_.empty()) reclaim();
  const std::optional<std::uint32_t> slot = next_slot();
  if (slot) free_.pop_back();
  return slot;
}

std::optional<std::uint32_t> QueueWriter::take_slot_by_dropping() {
  reclaim();
  while (free_.empty() && oldest_ < floor_) withdraw_before(oldest_ + 1);
  return take_slot();
}

void QueueWriter::push(FrameHeader header) {
  header.sequence = head_;
  Control::Entry& entry = control_.entry(head_);
  const auto words = std::bit_cast<std::array<std::uint64_t, sizeof header / 8>>(header);
  for (std::size_t i = 0; i < words.size(); ++i) {
    entry.header[i].store(words[i], std::memory_order_release);
  }
  entry.stamp.store(head_ + 1);
  queued_slots_[head_++ % queued_slots_.size()] = header.slot;
  for (const Reader& reader : readers_) reader.seat->bell.ring();
  // Looking at the receivers takes their cache lines from them, so a quick stream does it seldom,
  // and now and not in the next loan. A slow one keeps to the few slots that it needs.
  const bool overdue = static_cast<std::uint64_t>(header.publish_ns) - reclaimed_ns_ > kHurryNs;
  if (head_ - floor_ >= depth_ || head_ - oldest_ > depth_ || free_.empty() || overdue) {
    reclaimed_ns_ = header.publish_ns;
    reclaim();
  }
}

void QueueWriter::close(Control::State state) {
  control_.state.store(state);
  for (const Reader& reader : readers_) reader.seat->bell.ring();
}

[[gnu::noinline]] void QueueWriter::reclaim() {
  std::uint64_t floor = head_;
  std::uint64_t wanted = head_;
  for (const Reader& reader : readers_) {
    if (reader.left()) continue;
    const std::uint64_t cursor = std::clamp(reader.seat->cursor.load(), oldest_, head_);
    wanted = std::min(wanted, cursor);
    if (reader.terms.lag == LagPolicy::HoldSender) floor = std::min(floor, cursor);
  }
  floor_ = std::max(floor_, floor);
  withdraw_before(std::max(wanted, head_ - std::min<std::uint64_t>(head_, depth_)));
}

void QueueWriter::withdraw_before(std::uint64_t sequence) {
  // A receiver notes its hold and then reads `oldest`; here it is the other way round. So either it
  // gives the frame up, or its hold is seen.
  if (sequence > oldest_) control_.oldest.store(sequence);
  for (; oldest_ < sequence; ++oldest_) {
    lingering_.push_back({oldest_ + 1, queued_slots_[oldest_ % queued_slots_.size()]});
  }
  std::erase_if(lingering_, [this](const Lingering& frame) {
    if (held(frame.stamp)) return false;
    free_.push_back(frame.slot);
    return true;
  });
}

bool QueueWriter::held(Stamp stamp) const {
  for (const Reader& reader : readers_) {
    for (std::size_t hand = 0; hand < reader.terms.max_held; ++hand) {
      if (reader.seat->held[hand].load() == stamp) return true;
    }
  }
  return false;
}

std::uint64_t QueueWriter::dropped_by(const Reader& reader) const {
  if (reader.terms.lag == LagPolicy::HoldSender) return 0;
  // In this order, a receiver that is just moving on is counted short, and never twice.
  const std::uint64_t counted = reader.seat->dropped.load();
  const std::uint64_t oldest = control_.oldest.load();
  if (reader.left()) return counted;
  return counted + oldest - std::min(reader.seat->cursor.load(), oldest);
}

std::uint64_t QueueWriter::dropped() const {
  std::uint64_t total = dropped_by_evicted_;
  for (const Reader& reader : readers_) total += dropped_by(reader);
  return total;
}

std::size_t QueueWriter::receivers() const {
  return readers_.size() - std::ranges::count_if(readers_, &Reader::left);
}

std::size_t QueueWriter::free_slots() {
  reclaim();
  return free_.size();
}

}  // namespace cistern::detail
