#include <filesystem>
#include <fstream>

#include "channel/patterns.hpp"
#include "cistern/interop/mpi.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

/// Four ranks, of which 0 and 3 share a host.
class ThreeHosts : public testing::Test {
 protected:
  static Sender sender_in(const Cluster& cluster) {
    return {kChannel, Location::host(), {.max_frame_bytes = kSlotBytes, .cluster = cluster}};
  }

  static Receiver receiver_in(const Cluster& cluster) {
    return {kChannel, Location::host(), {.cluster = cluster}};
  }

  static void send_run(Sender sender, std::size_t receivers, std::uint64_t first) {
    ASSERT_EQ(sender.wait_for_receivers(receivers, kPatience), ChannelStatus::Ok);
    for (std::uint64_t i = 0; i < kRun; ++i)
      send_words(sender, words_of(first + i), inline_stream());
    EXPECT_EQ(sender.stats().receivers, receivers);
  }

  static void expect_run(Receiver& receiver, std::uint64_t first) {
    for (std::uint64_t i = 0; i < kRun; ++i) expect_words(receiver, first + i, inline_stream());
    EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::Ended);
  }

  void TearDown() override { world_.barrier(); }

  static constexpr std::uint64_t kRun = 50;

  const Cluster world_ = Cluster::world();
  // One for each test, so that no test hears of another's ends.
  const Cluster cluster_ = cluster_from(MPI_COMM_WORLD);
  const int rank_ = world_.rank();
};

int hub_threads() {
  int count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    count += name == "cistern-hub" ? 1 : 0;
  }
  return count;
}

TEST_F(ThreeHosts, NeedNoThreadWhereThereIsNoEnd) {
  if (rank_ == 0) send_run(sender_in(cluster_), 1, 0);
  if (rank_ == 1) {
    Receiver receiver = receiver_in(cluster_);
    expect_run(receiver, 0);
  }
  world_.barrier();
  EXPECT_EQ(hub_threads(), rank_ < 2 ? 1 : 0);
}

TEST_F(ThreeHosts, AllGetTheFramesOfOneSender) {
  if (rank_ == 0) return send_run(sender_in(cluster_), 3, 0);
  Receiver receiver = receiver_in(cluster_);
  expect_run(receiver, 0);
  EXPECT_EQ(receiver.route().value().scope, cluster_.scope(0));
  EXPECT_EQ(receiver.route().value().copies, rank_ != 3);
}

TEST_F(ThreeHosts, GetEachFrameOnceIfTheyShareTheRuntimeFolder) {
  // The cluster knows them as three hosts, as it would containers.
  const std::string host = std::getenv("CISTERN_HOST_ID");
  setenv("CISTERN_HOST_ID", "shared", 1);
  if (rank_ == 0) {
    send_run(sender_in(cluster_), 3, 0);
  } else {
    Receiver receiver = receiver_in(cluster_);
    expect_run(receiver, 0);
    EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
    EXPECT_FALSE(receiver.route().value().copies);
  }
  setenv("CISTERN_HOST_ID", host.c_str(), 1);
}

TEST_F(ThreeHosts, CarryOnWithASenderOnAnotherRank) {
  std::optional<Receiver> receiver;
  if (rank_ == 3) receiver = receiver_in(cluster_);
  for (const int sender : {1, 2, 0, 1}) {
    if (rank_ == sender) send_run(sender_in(cluster_), 1, sender * kRun);
    if (receiver) expect_run(*receiver, sender * kRun);
    world_.barrier();
  }
}

TEST_F(ThreeHosts, RefuseASecondSender) {
  std::optional<Sender> first;
  if (rank_ == 0) first = sender_in(cluster_);
  if (rank_ == 1) {
    // Once this rank has had a frame, it knows of the sender.
    Receiver receiver = receiver_in(cluster_);
    expect_words(receiver, 0, inline_stream());
    EXPECT_THAT([&] { sender_in(cluster_); }, throws<InvalidState>("has a sender, on rank 0"));
    world_.barrier();
    expect_words(receiver, 1, inline_stream());
    return;
  }
  if (first) {
    ASSERT_EQ(first->wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    send_words(*first, words_of(0), inline_stream());
  }
  world_.barrier();
  if (first) send_words(*first, words_of(1), inline_stream());
}

TEST_F(ThreeHosts, KeepOneOfTheSendersThatStartTogether) {
  std::optional<Sender> sender;
  int refused = 0;
  for (bool first = true; true; first = false) {
    try {
      if (first && rank_ < 3) sender = sender_in(cluster_);
      if (sender) {
        EXPECT_EQ(sender->wait_for_receivers(1, kMoment), ChannelStatus::Timeout);
      }
    } catch (const InvalidState& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("already has a sender"));
      sender.reset();
      refused = 1;
    }
    const std::vector<int> all = world_.all_gather(refused);
    const auto refusals = std::ranges::count(all, 1);
    ASSERT_LE(refusals, 2);
    if (refusals == 2) break;
  }
  if (sender) send_run(std::move(*sender), 1, 0);
  if (rank_ == 3) {
    Receiver receiver = receiver_in(cluster_);
    expect_run(receiver, 0);
  }
}

TEST_F(ThreeHosts, KeepTheNamesOfCommunicatorsApart) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank_ / 2, rank_, &half);
  const Cluster pair = cluster_from(half);
  MPI_Comm_free(&half);
  ASSERT_EQ(pair.size(), 2);
  EXPECT_EQ(pair.rank(), rank_ % 2);

  const std::uint64_t first = rank_ / 2 * kRun;
  if (rank_ == 1 || rank_ == 2) {
    Sender sender = sender_in(pair);
    world_.barrier();
    return send_run(std::move(sender), 1, first);
  }
  Receiver receiver = receiver_in(pair);
  Receiver outsider = receiver_in(cluster_);
  world_.barrier();
  expect_run(receiver, first);
  EXPECT_EQ(outsider.try_receive().status(), ChannelStatus::Timeout);
}

}  // namespace
}  // namespace cistern::test
