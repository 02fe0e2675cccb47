#include <deque>
#include <random>
#include <thread>

#include "channel/local/fixture.hpp"
#include "channel/receiver/queue_reader.hpp"
#include "channel/sender/queue_writer.hpp"
#include "channel/wait.hpp"

// The two halves of the queue on one mapping. ThreadSanitizer cannot tell that two mappings are the
// same memory, so only here does it see whether the protocol orders a slot's reads and writes.

namespace cistern::test {
namespace {

using detail::Control;
using detail::FrameHeader;

constexpr std::uint64_t kQueuedFrames = 20'000;
constexpr std::size_t kHands = 2;

struct Bench {
  Bench(std::size_t depth, std::size_t slot_count) : writer(control, depth), slots(slot_count) {
    for (std::uint32_t slot = 0; slot < slot_count; ++slot) writer.free_slot(slot);
  }

  void write_all() {
    detail::Waiter waiter(WaitMode::Sleep);
    for (std::uint64_t i = 0; i < kQueuedFrames; ++i) {
      std::optional<std::uint32_t> slot;
      const auto lend = [&] {
        return writer.has_room(0) && (slot = writer.take_slot_by_dropping());
      };
      ASSERT_EQ(waiter.until(
                    lend, [&] { return &control.sender_bell; }, kPatience),
                ChannelStatus::Ok);
      slots[slot.value()] = i;
      writer.push({.size_bytes = i, .capture_ns = static_cast<std::int64_t>(i), .slot = *slot});
    }
  }

  /// Holds a random number of frames, each of which must stay as it came.
  void read_all(detail::QueueReader& reader, std::uint64_t& dropped) {
    detail::Waiter waiter(WaitMode::Sleep);
    std::mt19937 random(1);
    std::array<std::optional<FrameHeader>, kHands> held;
    std::uint64_t expected = 0;
    while (expected < kQueuedFrames) {
      const std::size_t hand = random() % kHands;
      // A queue of its sender's own buffers stops if its readers hold them all, and wait.
      for (std::size_t i = 0; i < kHands; ++i) {
        if (!held[i] || (i != hand && reader.has_frame())) continue;
        ASSERT_EQ(slots[held[i]->slot], held[i]->sequence);
        held[i].reset();
        reader.release(i);
      }
      FrameHeader& header = held[hand].emplace();
      ASSERT_EQ(waiter.until([&] { return reader.claim(hand, header); },
                             [&] { return &reader.bell(); }, kPatience),
                ChannelStatus::Ok);
      const std::uint64_t lost = reader.advance(header.sequence);
      ASSERT_EQ(header.sequence, expected + lost);
      ASSERT_EQ(header.size_bytes, header.sequence);
      ASSERT_EQ(header.capture_ns, header.sequence);
      ASSERT_EQ(slots[header.slot], header.sequence);
      dropped += lost;
      expected = header.sequence + 1;
    }
    for (std::size_t i = 0; i < kHands; ++i) reader.release(i);
  }

  Allocation memory{Location::host().with_sharing(), sizeof(Control)};
  Control& control = *static_cast<Control*>(memory.data());
  detail::QueueWriter writer;
  std::vector<std::uint64_t> slots;  // Plain, so that a missing order is a race.
};

void stress(std::size_t depth, const std::vector<LagPolicy>& policies) {
  Bench bench(depth, depth + kHands * policies.size());
  std::deque<detail::QueueReader> readers;
  std::vector<std::uint64_t> dropped(policies.size());
  {
    std::vector<std::jthread> threads;
    for (std::size_t seat = 0; seat < policies.size(); ++seat) {
      bench.writer.admit(seat, {policies[seat], kHands});
      threads.emplace_back(
          &Bench::read_all, &bench,
          std::ref(readers.emplace_back(bench.control, seat, policies[seat], true)),
          std::ref(dropped[seat]));
    }
    bench.write_all();
  }
  for (std::size_t seat = 0; seat < policies.size(); ++seat) {
    EXPECT_TRUE(policies[seat] == LagPolicy::DropOldest || dropped[seat] == 0);
  }
  EXPECT_EQ(bench.writer.dropped(), std::reduce(dropped.begin(), dropped.end()));
  EXPECT_EQ(bench.writer.free_slots(), bench.slots.size());
}

TEST(ChannelQueue, OrdersTheSlotsOfAReceiverThatLosesNothing) {
  stress(4, {LagPolicy::HoldSender});
}

TEST(ChannelQueue, OrdersTheSlotsOfReceiversThatDrop) {
  stress(1, {LagPolicy::DropOldest, LagPolicy::DropOldest});
}

TEST(ChannelQueue, OrdersTheSlotsOfBothAtOnce) {
  stress(8, {LagPolicy::HoldSender, LagPolicy::DropOldest, LagPolicy::HoldSender});
}

}  // namespace
}  // namespace cistern::test
