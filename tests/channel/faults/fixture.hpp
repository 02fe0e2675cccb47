#pragma once

#include <functional>
#include <thread>

#include "channel/patterns.hpp"
#include "channel/runtime_folder.hpp"

namespace cistern::test {

[[noreturn]] inline void sleep_for_ever() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

/// The sender has no receiver left, and all its slots.
inline bool recovers(const Sender& sender) {
  return eventually([&] {
    const SenderStats stats = sender.stats();
    return stats.receivers == 0 && stats.free_slots == stats.slots;
  });
}

/// Host frames of varying size, each of whose words follows from its sequence number.
inline Words words_at(std::uint64_t sequence) {
  return words_of(sequence, 1 + sequence * 37 % 500);
}

inline ChannelStatus send_next(Sender& sender, std::uint64_t& sequence, ChannelTimeout timeout) {
  const Words words = words_at(sequence);
  auto loan = sender.loan<std::uint32_t>(words.size(), timeout);
  if (!loan) return loan.status();
  std::ranges::copy(words, loan->span().begin());
  sender.publish(std::move(*loan));
  ++sequence;
  return ChannelStatus::Ok;
}

inline bool whole(const Frame& frame) {
  return std::ranges::equal(frame.view<std::uint32_t>().span(), words_at(frame.sequence()));
}

inline SenderOptions tiny_queue() { return {.max_frame_bytes = 4096, .queue_frames = 2}; }

class FaultyChannel : public testing::Test {
 protected:
  const RuntimeFolder folder;
  const Device cpu = Device::cpu();
  const SenderOptions options = tiny_queue();
};

}  // namespace cistern::test
