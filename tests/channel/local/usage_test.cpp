#include <array>

#include "channel/local/fixture.hpp"
#include "cistern/channel/directory.hpp"
#include "cistern/core/recording.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using ChannelUsage = HostChannel;

TEST_F(ChannelUsage, NamesCannotLeaveTheRuntimeFolder) {
  const std::vector<std::string> bad = {
      "",   "..",  "../x", "a/../../x", "/tmp/x",    "a/", "a//b",
      ".a", "a b", "a+b",  "a\n",       {"a\0b", 3}, "é",  std::string(65, 'a')};
  for (const std::string& name : bad) {
    EXPECT_THAT([&] { Sender(name, cpu); }, throws<InvalidArgument>("not a channel's name"));
    EXPECT_THAT([&] { Receiver(name, cpu); }, throws<InvalidArgument>("not a channel's name"));
  }
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

TEST_F(ChannelUsage, TheLongestNameWorksInADeepFolder) {
  set_variable("CISTERN_RUNTIME_DIR", (folder / std::string(has_posix_files() ? 200 : 120, 'd')));
  const std::string name = "robot/" + std::string(ChannelLimits::kNameLength - 6, 'a');
  Receiver receiver(name, cpu);
  Sender sender(name, cpu, small_slots());
  send_words(sender, words_of(1), stream);
  expect_words(receiver, 1, stream);
}

TEST_F(ChannelUsage, NamesThatSomeFileSystemsConfuseAreDistinct) {
  std::vector<Sender> senders;
  const std::vector<std::string> names = {"LIDAR", "Lidar", "com1.a", "lidar", "lidar.", "nul"};
  senders.reserve(names.size());
  for (const std::string& name : names) senders.emplace_back(name, cpu, small_slots());
  std::vector<std::string> listed;
  for (const ChannelInfo& channel : list_channels()) listed.push_back(channel.name);
  EXPECT_EQ(listed, names);
}

TEST_F(ChannelUsage, OnlyThisUserCanEnterTheFolder) {
  const Receiver receiver(kChannel, cpu);
  const std::filesystem::path own = folder.files().at(0).parent_path();
  EXPECT_TRUE(is_private(own));
  open_to_everyone(own);
  EXPECT_THAT([&] { Sender(kChannel, cpu); }, throws<IoError>("other users can write"));
}

TEST_F(ChannelUsage, ProcessesThatPlayDifferentHostsDoNotMeet) {
  const Receiver here(kChannel, cpu);
  set_variable("CISTERN_HOST_ID", "elsewhere");
  const Sender sender(kChannel, cpu, small_slots());
  set_variable("CISTERN_HOST_ID", "");
  EXPECT_EQ(sender.stats().receivers, 0U);
}

TEST_F(ChannelUsage, ASecondSenderIsRefusedAndHarmsNothing) {
  Receiver receiver(kChannel, cpu);
  Sender sender(kChannel, cpu, small_slots());
  EXPECT_THAT([&] { Sender(kChannel, cpu); }, throws<InvalidState>("has a sender already"));
  send_words(sender, words_of(1), stream);
  expect_words(receiver, 1, stream);
}

TEST_F(ChannelUsage, OptionsAreChecked) {
  EXPECT_THAT([&] { Sender(kChannel, cpu, {.max_frame_bytes = 0}); },
              throws<InvalidArgument>("max_frame_bytes"));
  for (const std::size_t count : {0U, 257U}) {
    EXPECT_THAT([&] { Sender(kChannel, cpu, small_slots(count)); },
                throws<InvalidArgument>("queue_frames"));
    EXPECT_THAT([&] { Receiver(kChannel, cpu, {.max_held = count}); },
                throws<InvalidArgument>("max_held"));
  }
  const Buffer<std::byte> plain(cpu, 100);
  const Buffer<std::byte> shareable(Location::host().with_sharing(), 100);
  const auto offer = [](const Buffer<std::byte>& whole, std::size_t second) {
    std::vector<Buffer<std::byte>> slots;
    for (const std::size_t at : {std::size_t{0}, second}) slots.push_back(whole.slice(at, 50));
    return Sender(kChannel, std::move(slots));
  };
  EXPECT_THAT([&] { offer(plain, 50); }, throws<InvalidArgument>("with_sharing"));
  EXPECT_THAT([&] { offer(shareable, 49); }, throws<InvalidArgument>("overlap"));
  EXPECT_EQ(offer(shareable, 50).max_frame_bytes(), 50U);
}

struct Oversized {
  static constexpr const char* kName = "oversized";
  std::array<char, ChannelLimits::kMetadataBytes> text;
};

TEST_F(ChannelUsage, WhatIsTooLargeIsRefusedAndTheLoanKept) {
  Receiver receiver(kChannel, cpu);
  Sender sender(kChannel, cpu, small_slots(1));
  EXPECT_THAT([&] { return sender.loan<char>(kSlotBytes + 1); },
              throws<InvalidArgument>("65537 bytes does not fit"));
  EXPECT_THROW(static_cast<void>(sender.loan<double>(SIZE_MAX / 4)), InvalidArgument);
  FrameLayout wordy;
  for (int i = 0; i < 400; ++i) wordy.add(std::to_string(i), DType::UInt8, {1}, 0);
  EXPECT_THAT([&] { return sender.loan(wordy); }, throws<InvalidArgument>("400 arrays"));

  Loan<std::uint32_t> loan = must(sender.try_loan<std::uint32_t>(3));
  EXPECT_THAT([&] { return sender.loan<int>(1); }, throws<InvalidState>("1 loans out"));
  EXPECT_THAT([&] { loan.resize(kSlotBytes); }, throws<InvalidArgument>("max_frame_bytes"));
  EXPECT_THAT([&] { loan.describe(wordy); }, throws<InvalidArgument>("limit"));
  EXPECT_THAT([&] { loan.set_metadata(Oversized{}); }, throws<InvalidArgument>("limit"));
  loan.resize(100);
  std::ranges::copy(words_of(1), loan.span().begin());
  sender.publish(std::move(loan));
  EXPECT_TRUE(expect_words(receiver, 1, stream).metadata_map().empty());
}

struct Gain {
  static constexpr const char* kName = "gain";
  float value;
};

struct Tilt {
  static constexpr const char* kName = "tilt";
  float value;
};

TEST_F(ChannelUsage, AFrameIsNotReadAsWhatItIsNot) {
  Receiver receiver(kChannel, cpu);
  Sender sender(kChannel, cpu, small_slots());
  FrameLayout layout;
  layout.add("y", DType::UInt8, {4, 4}).add("uv", DType::UInt16, {2, 2});
  EXPECT_THAT([&] { layout.add("y", DType::UInt8, {1}); }, throws<InvalidArgument>("two arrays"));
  EXPECT_THAT([&] { layout.add("w", DType::Float32, {1}, 2); },
              throws<InvalidArgument>("multiple of 4"));
  AnyLoan loan = must(sender.loan(layout));
  EXPECT_THAT([&] { loan.array<float>("y"); }, throws<InvalidArgument>("uint8, not float32"));
  loan.set_metadata(Gain{2});
  sender.publish(std::move(loan));

  Frame frame = must(receiver.try_receive());
  EXPECT_THAT([&] { frame.array("u"); }, throws<InvalidArgument>("it has 'y', 'uv'"));
  EXPECT_THAT([&] { frame.array<std::int16_t>("uv"); }, throws<InvalidArgument>("uint16"));
  EXPECT_THAT([&] { frame.view<std::uint8_t>(); }, throws<InvalidArgument>("one array"));
  EXPECT_THAT([&] { frame.metadata<Tilt>(); }, throws<InvalidArgument>("'gain' of 4 bytes"));
  EXPECT_THAT([&] { frame.metadata_map(); }, throws<InvalidArgument>("not a map"));
  frame.release();
  EXPECT_THAT([&] { frame.sequence(); }, throws<InvalidState>("released"));
}

TEST_F(ChannelUsage, ALoanGoesToItsOwnSenderOnceAndOutsideRecordings) {
  Receiver receiver(kChannel, cpu);
  Sender sender(kChannel, cpu, small_slots());
  Sender other("other", cpu, small_slots());
  Loan<int> loan = must(sender.loan<int>(1));
  const auto publish = [&](Sender& by) { by.publish(static_cast<AnyLoan&&>(loan), stream); };
  EXPECT_THAT([&] { publish(other); }, throws<InvalidArgument>("another sender's"));
  EXPECT_THAT([&] { return record(stream, [&] { publish(sender); }); },
              throws<InvalidState>("cannot be recorded"));
  EXPECT_THAT(
      [&] { return record(stream, [&] { static_cast<void>(receiver.try_receive(stream)); }); },
      throws<InvalidState>("cannot be recorded"));
  publish(sender);
  EXPECT_THAT([&] { publish(sender); }, throws<InvalidState>("has been published"));

  loan = must(sender.loan<int>(1));
  sender.end();
  EXPECT_THAT([&] { publish(sender); }, throws<InvalidState>("has been ended"));
}

TEST_F(ChannelUsage, AViewsAllocationHoldsItsFrame) {
  Receiver receiver(kChannel, cpu, {.max_held = 1});
  Sender sender(kChannel, cpu, small_slots());
  for (const std::uint64_t seed : {1U, 2U}) send_words(sender, words_of(seed), stream);
  Allocation holder = must(receiver.try_receive()).bytes().allocation();
  EXPECT_THAT([&] { return receiver.try_receive(); }, throws<InvalidState>("max_held"));
  holder = {};
  expect_words(receiver, 2, stream);
}

}  // namespace
}  // namespace cistern::test
