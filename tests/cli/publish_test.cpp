#include <csignal>

#include "channel_command.hpp"
#include "cistern/channel/directory.hpp"
#include "points/io/encodings.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

using Publish = ChannelCommand;
CISTERN_ON_EVERY_DEVICE(Publish);

std::vector<std::byte> host_bytes(View<const std::byte> bytes) {
  return {bytes.span().begin(), bytes.span().end()};
}

TEST_P(Publish, EachFileIsAFrameOfItsOwnTypeInTheDevicesMemory) {
  const auto small = folder.write(
      "small.pcd", encode(widen(cube()), Encoding::PcdBinary, xyz_fields(DType::Float64)));
  Receiver receiver("lidar", pool(), {.allow_copy = false});
  Job publish(folder, publisher("small.pcd \"$SAMPLE\" --rate 0"));
  for (const PointCloud& scan : {read_points(small), read_points("examples/data/street.pcd")}) {
    const auto frame = receiver.receive(kChannelPatience, stream());
    ASSERT_TRUE(frame) << publish.err();
    const AnyView points = frame->array("points");
    EXPECT_EQ(points.location().device, device());
    EXPECT_EQ(points.type().dtype(), scan.dtype());
    EXPECT_EQ(points.shape(), scan.view().shape());
    EXPECT_TRUE(to_host(points.bytes()) == host_bytes(scan.view().bytes()));
  }
  EXPECT_EQ(receiver.receive(kChannelPatience).status(), ChannelStatus::Ended);
  const Result result = publish.finish();
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("Done: 2 frames published, 0 dropped"));
  EXPECT_THAT(result.err, testing::Not(HasSubstr("Waiting")));
}

TEST_P(Publish, VoxelizeOnTheCpuTellsWhetherItGotACopy) {
  Job publish(folder, publisher("\"$SAMPLE\""));
  const Result result = shell(folder, "cistern voxelize channel:lidar --device cpu --json");
  const auto lines = json_lines(result.out);
  ASSERT_EQ(lines.size(), 1U) << result.err;
  EXPECT_EQ(lines[0]["points"], read_points("examples/data/street.pcd").size());
  EXPECT_EQ(lines[0]["copied"], on_gpu());
  EXPECT_EQ(publish.finish().status, 0);
}

class PublishOnHost : public testing::Test {
 protected:
  static std::string publisher(const std::string& arguments) {
    return "cistern publish lidar --device cpu \"$SAMPLE\" " + arguments;
  }

  const OwnChannels channels;
  const TempFolder folder;
};

TEST_F(PublishOnHost, SignalEndsTheStreamWhileItAwaitsTheNextScansTime) {
  Receiver receiver("lidar", Location::host());
  Job publish(folder, publisher("--loop --rate 1e-6"));
  ASSERT_TRUE(receiver.receive(kChannelPatience)) << publish.err();
  publish.signal(SIGINT);
  EXPECT_EQ(receiver.receive(kChannelPatience).status(), ChannelStatus::Ended);
  const Result result = publish.finish();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("Interrupted: 1 frame published"));
}

TEST_F(PublishOnHost, SignalEndsTheStreamWhileAReceiverHoldsItBack) {
  const std::size_t queue_frames = SenderOptions().queue_frames;
  Receiver receiver("lidar", Location::host());
  Job publish(folder, publisher("--loop --rate 0"));
  ASSERT_TRUE(eventually([&] { return list_channels().at(0).published == queue_frames; }));
  publish.signal(SIGTERM);
  EXPECT_EQ(publish.finish().status, 0);
  for (std::size_t i = 0; i < queue_frames; ++i) EXPECT_TRUE(receiver.receive(kChannelPatience));
  EXPECT_EQ(receiver.receive(kChannelPatience).status(), ChannelStatus::Ended);
}

TEST_F(PublishOnHost, WaitsForAsManyReceiversAsItIsTold) {
  Receiver first("lidar", Location::host());
  Job publish(folder, publisher("--receivers 2"));
  ASSERT_TRUE(publish.says("Waiting for 2 receivers"));
  Receiver second("lidar", Location::host());
  EXPECT_TRUE(first.receive(kChannelPatience));
  EXPECT_TRUE(second.receive(kChannelPatience));
  EXPECT_EQ(publish.finish().status, 0);
}

TEST_F(PublishOnHost, WithNoReceiverItGoesAheadOrGivesUpOrIsInterrupted) {
  EXPECT_THAT(shell(folder, publisher("--receivers 0")).err, HasSubstr("Done: 1 frame published"));
  EXPECT_TRUE(ends_in_failure(shell(folder, publisher("--timeout 0.01")), "0 of 1 receiver came"));
  Job publish(folder, publisher(""));
  ASSERT_TRUE(publish.says("Waiting for 1 receiver on channel lidar"));
  publish.signal(SIGINT);
  EXPECT_THAT(publish.finish().err, HasSubstr("Interrupted: 0 frames published"));
}

TEST_F(PublishOnHost, BadFileIsFoundBeforeAReceiverHearsOfAnything) {
  folder.write("foreign.ply", "\x89PNG\r\n");
  Receiver receiver("lidar", Location::host());
  EXPECT_TRUE(fails(shell(folder, publisher("foreign.ply")), 1, "foreign.ply: it starts"));
  EXPECT_EQ(receiver.try_receive().status(), ChannelStatus::Timeout);
}

TEST_F(PublishOnHost, MeetsVoxelizeOnAnotherHostOfItsJob) {
  if (shell(folder, "mpirun --version | grep Open.MPI").status != 0 || CISTERN_HAS_MPI == 0) {
    GTEST_SKIP() << "it needs a build with MPI, and Open MPI's mpirun";
  }
  const Result result = shell(
      folder,
      "mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 120 --mca pml ob1 "
      "--mca btl self,vader --mca oob_tcp_if_include lo --mca orte_tmpdir_base \"$PWD\" "
      "-n 1 env CISTERN_HOST_ID=car " +
          publisher("\"$SAMPLE\" --rate 0") +
          " : -n 1 env CISTERN_HOST_ID=server cistern voxelize channel:lidar --json -o far.csv");
  EXPECT_EQ(result.status, 0) << result.err;
  const auto lines = json_lines(result.out);
  ASSERT_EQ(lines.size(), 2U) << result.err;
  EXPECT_EQ(lines[1]["sequence"], 1);
  EXPECT_EQ(lines[1]["copied"], true);
  EXPECT_TRUE(content_of(folder / "far.csv") ==
              shell(folder, "cistern voxelize \"$SAMPLE\" -o -").out);
}

TEST_F(PublishOnHost, SecondSenderIsRefused) {
  const Sender first("lidar", Location::host().with_sharing());
  EXPECT_TRUE(fails(shell(folder, publisher("")), 1, "sender"));
}

}  // namespace
}  // namespace cistern::test
