#include "channel/local/fixture.hpp"
#include "cistern/core/counters.hpp"

namespace cistern::test {
namespace {

using ChannelRoutes = DeviceChannel;

/// One device of each kind that is here.
std::vector<Device> first_of_each_kind() {
  std::vector<Device> devices;
  for (const Device device : Device::all()) {
    if (device.index() == 0) devices.push_back(device);
  }
  return devices;
}

bool can_share(Device from, Device to) {
  if (from == to) return true;
  return to.kind() == DeviceKind::Cuda &&
         (from.is_cpu() || from.properties().uuid == to.properties().uuid);
}

TEST_P(ChannelRoutes, EveryDeviceReceivesAndTellsWhetherItCopies) {
  for (const Device target : first_of_each_kind()) {
    SCOPED_TRACE(target.name());
    const Stream reading(target);
    Receiver receiver(kChannel, target);
    Sender sender(kChannel, device(), small_slots());
    for (std::uint64_t i = 0; i < 6; ++i) {
      send_words(sender, words_of(i), stream());
      EXPECT_TRUE(expect_words(receiver, i, reading).location().reachable_from(target));
    }
    const bool copies = !can_share(device(), target);
    EXPECT_EQ(receiver.route().value().copies, copies);
    EXPECT_EQ(receiver.stats().bytes_copied, copies ? 2400U : 0U);
  }
}

TEST_P(ChannelRoutes, EitherEndCanForbidACopy) {
  const std::vector<Device> devices = first_of_each_kind();
  const auto far =
      std::ranges::find_if(devices, [&](Device to) { return !can_share(device(), to); });
  if (far == devices.end()) GTEST_SKIP() << "every device here shares this one's memory";
  for (const bool by_sender : {false, true}) {
    Receiver receiver(kChannel, *far, {.allow_copy = by_sender});
    Sender sender(kChannel, device(),
                  {.max_frame_bytes = kSlotBytes, .queue_frames = 1, .allow_copy = !by_sender});
    send_words(sender, words_of(0), stream());
    EXPECT_THAT(
        [&] { return receiver.try_receive(); },
        throws<Unavailable>(by_sender ? "sender forbids a copy" : "receiver forbids a copy"));
    for (std::uint64_t i = 1; i < 4; ++i) send_words(sender, words_of(i), stream());
  }
}

TEST_P(ChannelRoutes, AFullPoolLosesNoFrame) {
  const Device target = on_gpu() ? Device::cpu() : first_of_each_kind().back();
  if (can_share(device(), target)) GTEST_SKIP() << "no device here needs a copy";
  Pool small(target, {.limit_bytes = 512});
  const Stream reading(target);
  Receiver receiver(kChannel, small);
  Sender sender(kChannel, device(), small_slots());
  send_words(sender, words_of(0), stream());
  Buffer<std::byte> all = small.allocate<std::byte>(512);
  EXPECT_THROW(static_cast<void>(receiver.try_receive()), OutOfMemory);
  all.release();
  expect_words(receiver, 0, reading);
}

TEST_P(ChannelRoutes, AProfilePicksTheMemory) {
  for (const Profile profile :
       {Profile::GpuPreferred, Profile::CpuShared, Profile::LowLatency, Profile::HighThroughput}) {
    Receiver receiver(kChannel, device());
    Sender sender(kChannel, device(), {.max_frame_bytes = kSlotBytes, .profile = profile});
    EXPECT_EQ(sender.location(), select_placement(Scope::Local, profile, device()).location);
    send_words(sender, words_of(1), stream());
    expect_words(receiver, 1, stream());
  }
}

TEST_P(ChannelRoutes, AReceiverReadsTheSendersOwnMemory) {
  Receiver receiver(kChannel, device());
  Sender sender(kChannel, device(), small_slots());
  Loan<std::uint32_t> loan = must(sender.loan<std::uint32_t>(100));
  const View<std::uint32_t> slot = loan.view();
  sender.publish(std::move(loan), stream());
  const Frame frame = must(receiver.receive(kPatience, stream()));
  const Words later = words_of(7);
  copy(host_view(later), slot, stream());
  EXPECT_EQ(words_in(frame, stream()), later);
}

TEST_P(ChannelRoutes, AWarmFrameCostsNoCopyHandleAllocationOrWait) {
  Receiver receiver(kChannel, device());
  Sender sender(kChannel, device(), small_slots());
  sender.reserve(8);
  const auto pass_frames = [&] {
    for (int i = 0; i < 100; ++i) {
      Loan<int> loan = must(sender.loan<int>(100));
      fill(loan.bytes(), std::byte{1}, stream());
      sender.publish(std::move(loan), stream());
      must(receiver.receive(kPatience, stream())).release();
    }
  };
  pass_frames();
  const Counters before = counters();
  pass_frames();
  EXPECT_EQ(counters() - before, Counters{});
  EXPECT_EQ(sender.stats().slots, 8U);
  EXPECT_LE(receiver.stats().slots_mapped, 8U);
}

CISTERN_ON_EVERY_DEVICE(ChannelRoutes);

}  // namespace
}  // namespace cistern::test
