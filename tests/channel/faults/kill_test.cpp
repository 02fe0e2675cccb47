#include <future>

#include "channel/faults/fixture.hpp"
#include "support/backends.hpp"
#include "support/child_process.hpp"
#include "support/gate.hpp"

// Each kind of memory, and a death at each step that a program can stop at.

namespace cistern::test {
namespace {

class ProcessesKilled : public EverySharingDevice {
 protected:
  const RuntimeFolder folder;
};

SenderOptions two_frames() { return {.max_frame_bytes = kSlotBytes, .queue_frames = 2}; }

/// Tells the parent that it is at `here`, if that is where it is to die.
template <class Step>
void reach(Step here, Step fatal, Peer& parent) {
  if (here != fatal) return;
  parent.tell();
  sleep_for_ever();
}

enum class SenderStep { Opened, Loaned, HalfFilled, Queued, Published, Blocked };

const Role kDoomedSender("doomed sender", [](Peer& parent) {
  const Stream stream(Device::parse(name(parent.hear<DeviceKind>())));
  const auto fatal = parent.hear<SenderStep>();
  Sender sender(kChannel, stream.device(), two_frames());
  sender.reserve(3);
  send_words(sender, words_of(0), stream);
  parent.hear();
  reach(SenderStep::Opened, fatal, parent);
  Loan<std::uint32_t> loan = must(sender.loan<std::uint32_t>(100));
  reach(SenderStep::Loaned, fatal, parent);
  const Words words = words_of(1);
  copy(host_view(words).slice(0, 50), loan.view().slice(0, 50), stream);
  fill(loan.view().slice(50, 50).bytes(), std::byte{0}, stream);
  stream.wait();
  reach(SenderStep::HalfFilled, fatal, parent);
  if (fatal == SenderStep::Queued) {
    const Gate gate(stream);
    sender.publish(std::move(loan), stream);
    reach(fatal, fatal, parent);
  } else {
    copy(host_view(words), loan.view(), stream);
    sender.publish(std::move(loan), stream);
  }
  sender.flush();
  reach(SenderStep::Published, fatal, parent);
  send_words(sender, words_of(2), stream);
  parent.tell();
  static_cast<void>(sender.loan<int>(1));
});

TEST_P(ProcessesKilled, SendersLeaveWholeFramesAndAreReplaced) {
  Receiver receiver(kChannel, pool());
  for (const SenderStep step : {SenderStep::Opened, SenderStep::Loaned, SenderStep::HalfFilled,
                                SenderStep::Queued, SenderStep::Published, SenderStep::Blocked}) {
    SCOPED_TRACE(static_cast<int>(step));
    ChildProcess child(kDoomedSender);
    child.tell(GetParam());
    child.tell(step);
    const Frame held = expect_words(receiver, 0, stream());
    child.tell();
    child.hear();
    // If there is nothing to receive, the death finds the receiver asleep.
    auto killed = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(kMoment);
      child.kill();
    });
    if (step >= SenderStep::Published) {
      killed.wait();
      expect_words(receiver, 1, stream());
    }
    if (step == SenderStep::Blocked) expect_words(receiver, 2, stream());
    EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
    killed.wait();
    EXPECT_EQ(words_in(held, stream()), words_of(0));
  }
}

enum class ReceiverStep { Joined, Holding, Releasing, Waiting };

const Role kDoomedReceiver("doomed receiver", [](Peer& parent) {
  const Stream stream(Device::parse(name(parent.hear<DeviceKind>())));
  const auto fatal = parent.hear<ReceiverStep>();
  Receiver receiver(kChannel, stream.device());
  reach(ReceiverStep::Joined, fatal, parent);
  if (fatal == ReceiverStep::Waiting) {
    parent.tell();
    static_cast<void>(receiver.receive());
    sleep_for_ever();
  }
  Frame frame = expect_words(receiver, 1, stream);
  reach(ReceiverStep::Holding, fatal, parent);
  const Gate gate(stream);
  frame.release();
  reach(ReceiverStep::Releasing, fatal, parent);
});

TEST_P(ProcessesKilled, ReceiversGiveEverySlotBack) {
  Sender sender(kChannel, device(), two_frames());
  std::uint64_t lost = 0;
  for (const ReceiverStep step : {ReceiverStep::Joined, ReceiverStep::Holding,
                                  ReceiverStep::Releasing, ReceiverStep::Waiting}) {
    SCOPED_TRACE(static_cast<int>(step));
    ChildProcess child(kDoomedReceiver);
    child.tell(GetParam());
    child.tell(step);
    ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    if (step != ReceiverStep::Waiting) send_words(sender, words_of(1), stream());
    child.hear();
    const auto killed = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(kMoment);
      child.kill();
    });
    if (step == ReceiverStep::Waiting) killed.wait();
    for (int i = 0; i < 5; ++i) send_words(sender, words_of(2), stream());
    EXPECT_TRUE(recovers(sender));
    EXPECT_EQ(sender.stats().receivers_lost, ++lost);
  }
}

CISTERN_ON_EVERY_DEVICE(ProcessesKilled);

}  // namespace
}  // namespace cistern::test
