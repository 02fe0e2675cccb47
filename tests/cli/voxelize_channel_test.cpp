#include <sys/wait.h>

#include <csignal>

#include "channel_command.hpp"
#include "points/io/encodings.hpp"

namespace cistern::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class VoxelizeChannel : public ChannelCommand {
 protected:
  Sender open_sender() const {
    Sender sender("lidar", Location(device()).with_sharing(), {.max_frame_bytes = 4096});
    EXPECT_EQ(sender.wait_for_receivers(1, kChannelPatience), ChannelStatus::Ok);
    return sender;
  }

  /// A frame of zeros.
  void send(Sender& sender, const FrameLayout& layout) const {
    auto loan = sender.loan(layout, kChannelPatience);
    ASSERT_TRUE(loan);
    fill(loan->bytes(), std::byte{0}, stream());
    sender.publish(std::move(*loan), stream());
  }

  static FrameLayout cloud(const char* name, std::size_t points) {
    return FrameLayout().add(name, DType::Float32, {points, 3});
  }
};

CISTERN_ON_EVERY_BACKEND(VoxelizeChannel);

TEST_P(VoxelizeChannel, EachFrameGivesItsFilesOwnGridAndReport) {
  folder.write("small.pcd", encode(widen(scene(500, 1)), Encoding::PcdBinary));
  folder.write("empty.pcd", encode(Points<double>(), Encoding::PcdBinary));
  const std::vector<std::string> files = {"small.pcd", "empty.pcd", "\"$SAMPLE\""};
  Job publish(folder, publisher("small.pcd empty.pcd \"$SAMPLE\" --rate 0"));
  ASSERT_TRUE(publish.says("Waiting for 1 receiver"));
  const Result result = shell(folder, listener("--leaf 2 --json -o 'grid-{}.csv'"));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("The stream has ended: 3 frames, 0 dropped"));
  EXPECT_EQ(publish.finish().status, 0);

  const std::vector<json> lines = json_lines(result.out);
  ASSERT_EQ(lines.size(), files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    json expected = json::parse(voxelize(files[i] + " --leaf 2 --json -o file.csv").out);
    // Only the costs may differ, and the points are on the device already.
    for (const char* key : {"build_ms", "latency_ms", "bytes_downloaded"}) {
      EXPECT_TRUE(lines[i].at(key).is_number());
      expected[key] = lines[i].at(key);
    }
    expected.update(
        {{"bytes_uploaded", 0}, {"frame", i}, {"sequence", i}, {"dropped", 0}, {"copied", false}});
    EXPECT_EQ(lines[i], expected);
    EXPECT_TRUE(content_of(folder / ("grid-00000" + std::to_string(i) + ".csv")) ==
                content_of(folder / "file.csv"));
  }
}

TEST_P(VoxelizeChannel, StartsFirstStopsAfterItsFramesAndWritesTheLastGrid) {
  folder.write("small.pcd", encode(widen(cube()), Encoding::PcdBinary));
  Job listen(folder, listener("--frames 4 -o -"));
  ASSERT_TRUE(listen.says("Waiting for frames on channel lidar"));
  Job publish(folder, publisher("small.pcd \"$SAMPLE\" --loop --rate 0"));
  const Result result = listen.finish();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("frame 2: 8 points"));
  EXPECT_THAT(result.err, HasSubstr("Done: 4 frames"));
  EXPECT_TRUE(result.out == voxelize("\"$SAMPLE\" -o -").out);
  publish.signal(SIGTERM);
  EXPECT_EQ(publish.finish().status, 0);
}

TEST_P(VoxelizeChannel, CarriesOnWithARestartedSenderUntilItIsInterrupted) {
  const std::string one_scan = publisher("\"$SAMPLE\" --loop --rate 1e-6");
  Job listen(folder, listener("--json -o grid.csv"));
  {
    const Job killed(folder, one_scan);
    ASSERT_TRUE(listen.says("\"frame\":0,\"sequence\":0"));
  }
  ASSERT_TRUE(listen.says("The sender of lidar was lost"));
  const Job restarted(folder, one_scan);
  ASSERT_TRUE(listen.says("\"frame\":1,\"sequence\":0"));
  listen.signal(SIGINT);
  const Result result = listen.finish();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("Interrupted: 2 frames"));
  EXPECT_EQ(parse_csv(content_of(folder / "grid.csv")).size(), json_lines(result.out)[1]["voxels"]);
}

TEST_P(VoxelizeChannel, DropOldestLetsTheSenderGoOnAndCountsTheLoss) {
  constexpr std::size_t kFrames = 30;
  Job listen(folder, listener("--json --drop-oldest"));
  Sender sender = open_sender();
  send(sender, cloud("points", 1));
  ASSERT_TRUE(listen.says("\"frame\":0"));
  listen.signal(SIGSTOP);
  ASSERT_EQ(waitpid(listen.id(), nullptr, WUNTRACED), listen.id());
  for (std::size_t i = 1; i < kFrames; ++i) send(sender, cloud("points", 1));
  sender.flush();
  listen.signal(SIGCONT);
  sender.end();

  const std::vector<json> lines = json_lines(listen.finish().out);
  ASSERT_THAT(lines.size(), testing::AllOf(testing::Gt(1U), testing::Lt(kFrames)));
  EXPECT_EQ(lines.back()["sequence"], kFrames - 1);
  EXPECT_EQ(lines.back()["dropped"], kFrames - lines.size());
}

TEST_P(VoxelizeChannel, TakesTheArrayNamedPointsOrTheOnlyOneAndNothingElse) {
  Job listen(folder, listener("--json"));
  Sender sender = open_sender();
  send(sender, cloud("anything", 5));
  send(sender, cloud("normals", 6).add("points", DType::Float64, {7, 4}));
  send(sender, cloud("left", 8).add("right", DType::Float32, {9, 3}));
  const Result result = listen.finish();
  EXPECT_TRUE(ends_in_failure(result, "channel lidar: frame 2 holds no point cloud"));
  const std::vector<json> lines = json_lines(result.out);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0]["points"], 5);
  EXPECT_EQ(lines[1]["points"], 7);
}

TEST_P(VoxelizeChannel, NoFrameIsAFailureAfterTheTimeoutOrIfAGridIsWanted) {
  EXPECT_TRUE(ends_in_failure(shell(folder, listener("--timeout 0.01")), "no frame came in 0.01"));
  Job listen(folder, listener("-o grid.csv"));
  open_sender().end();
  EXPECT_TRUE(ends_in_failure(listen.finish(), "there is no grid for grid.csv"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_P(VoxelizeChannel, OutputsAreCheckedBeforeItWaitsAndAtEachFrame) {
  EXPECT_TRUE(fails(shell(folder, listener("-o 'gone/{}.csv'")), 1, "gone/000000.csv: cannot"));
  EXPECT_TRUE(fails(shell(folder, listener("--json >&-")), 1, "standard output is closed"));
  Job listen(folder, listener("--json >/dev/full"));
  Sender sender = open_sender();
  send(sender, cloud("points", 1));
  EXPECT_TRUE(ends_in_failure(listen.finish(), "standard output: cannot write"));
}

}  // namespace
}  // namespace cistern::test
