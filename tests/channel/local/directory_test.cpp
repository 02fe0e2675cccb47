#include "cistern/channel/directory.hpp"

#include <thread>

#include "channel/local/fixture.hpp"

namespace cistern::test {
namespace {

using ChannelDirectory = HostChannel;

TEST_F(ChannelDirectory, ListsLiveChannelsWithRatesAndDrops) {
  EXPECT_THAT(list_channels(), testing::IsEmpty());
  const Receiver alone("waiting", cpu);
  const Receiver stalled(kChannel, cpu, {.lag = LagPolicy::DropOldest});
  Sender sender(kChannel, cpu, small_slots(2));
  for (std::uint64_t i = 0; i < 10; ++i) send_words(sender, words_of(i), stream);
  for (int i = 0; i < 2000 && list_channels().at(0).dropped != 8; ++i) {
    std::this_thread::sleep_for(kMoment);
  }
  std::this_thread::sleep_for(kMoment);

  const std::vector<ChannelInfo> channels = list_channels();
  ASSERT_EQ(channels.size(), 2U);
  EXPECT_EQ(channels[0].name, kChannel);
  EXPECT_TRUE(channels[0].has_sender);
  EXPECT_EQ(channels[0].receivers, 1U);
  EXPECT_EQ(channels[0].device, "cpu");
  EXPECT_EQ(channels[0].max_frame_bytes, kSlotBytes);
  EXPECT_EQ(channels[0].published, 10U);
  EXPECT_EQ(channels[0].dropped, 8U);
  EXPECT_GT(channels[0].frames_per_second, 0);
  EXPECT_GT(channels[0].bytes_per_second, channels[0].frames_per_second);
  EXPECT_EQ(channels[1].name, "waiting");
  EXPECT_FALSE(channels[1].has_sender);

  sender.end();
  EXPECT_EQ(list_channels().at(0).published, 0U);
}

TEST_F(ChannelDirectory, FilesOfAnEarlierBootAreNoChannel) {
  // Its lifelines look alive, since no kernel saw those processes die.
  const TempFolder disk;
  std::filesystem::path roster;
  {
    const Sender before(kChannel, cpu, small_slots());
    roster = folder.files().at(0);
    copy_file(roster, disk / "roster");
  }
  copy_file(disk / "roster", roster);
  EXPECT_THAT(list_channels(), testing::IsEmpty());
  EXPECT_THAT(folder.files(), testing::IsEmpty());

  for (const std::size_t size : {4096U, 100U, 0U, 9000U}) {
    copy_file(disk / "roster", roster);
    resize_file(roster, size);
    Receiver receiver(kChannel, cpu);
    Sender sender(kChannel, cpu, small_slots());
    send_words(sender, words_of(1), stream);
    expect_words(receiver, 1, stream);
  }
}

}  // namespace
}  // namespace cistern::test
