#include "command.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

class Usage : public testing::Test {
 protected:
  Result cistern(const std::string& arguments) const {
    return shell(folder, "cistern " + arguments);
  }

  const OwnChannels channels;
  const TempFolder folder;
};

TEST_F(Usage, HelpAndVersionGoToStandardOutput) {
  const Result version = cistern("--version");
  EXPECT_EQ(version.status, 0);
  EXPECT_THAT(version.out, testing::MatchesRegex("cistern [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(cistern("--help").out, HasSubstr("voxelize"));
  const Result help = cistern("voxelize --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--min-points"));
}

TEST_F(Usage, MissingOrUnknownCommandListsTheCommands) {
  EXPECT_TRUE(fails(cistern(""), 2, "no command given; the commands are: voxelize"));
  EXPECT_TRUE(fails(cistern("voxelise a.pcd"), 2, "'voxelise' is not a command"));
  EXPECT_TRUE(fails(cistern("voxelize"), 2, "INPUT is required; see 'cistern voxelize --help'"));
}

TEST_F(Usage, BadArgumentsAreRefusedBeforeAnyFileIsOpened) {
  const std::vector<std::pair<std::string, const char*>> faults = {
      {"--leaf 0", "leaf is 0; it must lie between"},
      {"--leaf -1", "leaf is -1"},
      {"--leaf nan", "leaf is nan"},
      {"--leaf inf", "leaf is inf"},
      {"--leaf 1e999", "out of range"},
      {"--leaf 0,5", "--leaf is '0,5'; it must be a number"},
      {"--leaf ''", "--leaf is ''"},
      {"--leaf", "--leaf"},
      {"--min-points 0", "at least 1"},
      {"--min-points -1", "whole number"},
      {"--min-points 2.5", "whole number"},
      {"--min-points 4294967296", "out of range"},
      {"--threads -2", "whole number"},
      {"--threads 5000", "threads is 5000"},
      {"--repeat 2000000", "at most 1000000"},
      {"--device gpu", "use auto, cpu, cuda[:N]"},
      {"--lief 1", "--lief"},
      {"-o ''", "-o is empty"},
      {"-o - --json", "both need standard output"},
      {"-o --json", "needs a file name"},
      {"--convention ros", "cistern, pcl or autoware"},
      {"--min-range 5 --max-range 2", "must exceed"},
      {"-o other.LAS", "named like a scan"}};
  for (const auto& [arguments, cause] : faults) {
    EXPECT_TRUE(fails(cistern("voxelize absent.pcd " + arguments), 2, cause)) << arguments;
  }
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(Usage, BadArgumentsAreRefusedBeforeAnyChannelIsOpened) {
  const std::vector<std::pair<std::string, const char*>> faults = {
      {"publish", "NAME is required"},
      {"publish lidar", "FILE is required"},
      {"publish a.pcd b.pcd", "put a name before the files"},
      {"publish ../lidar a.pcd", "../lidar"},
      {"publish lidar a.pcd --rate -1", "--rate is -1"},
      {"publish lidar a.pcd --rate nan", "--rate is nan"},
      {"publish lidar a.pcd --rate fast", "it must be a number"},
      {"publish lidar a.pcd --receivers 65", "at most 64"},
      {"publish lidar a.pcd --timeout -1", "--timeout is -1"},
      {"publish lidar a.pcd --device gpu", "use auto, cpu, cuda[:N]"},
      {"voxelize channel:", "name"},
      {"voxelize 'channel:a b'", "a b"},
      {"voxelize channel:a channel:b", "channel:a must be the only input"},
      {"voxelize a.pcd channel:b", "channel:b must be the only input"},
      {"voxelize channel:a --repeat 3", "--repeat is for files"},
      {"voxelize channel:a --frames 0", "at least 1"},
      {"voxelize channel:a --timeout inf", "--timeout is inf"},
      {"voxelize channel:a -o - --json", "both need standard output"},
      {"voxelize a.pcd --frames 1", "--frames is for a channel"},
      {"voxelize a.pcd --drop-oldest", "--drop-oldest is for a channel"},
      {"voxelize a.pcd --timeout 1", "--timeout is for a channel"},
      {"channels lidar", "lidar"},
      {"demo --seconds -1", "--seconds is -1"},
      {"demo --rate inf", "--rate is inf"},
      {"demo --device gpu", "use auto, cpu, cuda[:N]"}};
  for (const auto& [arguments, cause] : faults) {
    EXPECT_TRUE(fails(cistern(arguments), 2, cause)) << arguments;
  }
}

TEST_F(Usage, OutputMayNotBeAnInputByAnyName) {
  const auto scan = folder.write("scan", "precious");
  std::filesystem::create_symlink(scan, folder / "soft");
  std::filesystem::create_hard_link(scan, folder / "hard");
  for (const std::string output : {"scan", "./scan", "soft", "hard"}) {
    EXPECT_TRUE(fails(cistern("voxelize \"$SAMPLE\" scan -o " + output), 2, "is also an input"));
  }
  EXPECT_TRUE(fails(cistern("voxelize - -o scan <scan"), 2, "is also an input"));
  EXPECT_EQ(content_of(scan), "precious");
}

TEST_F(Usage, DefaultDeviceIsTheBestAndAnAbsentOneIsAFailure) {
  EXPECT_THAT(cistern("voxelize \"$SAMPLE\"").err, HasSubstr(Device::best().name() + " ("));
  EXPECT_TRUE(fails(cistern("voxelize \"$SAMPLE\" --device cuda:99"), 1, "cuda:99: "));
}

TEST_F(Usage, VulkanDeviceIsRefusedBeforeAnyFileIsOpened) {
  const bool present = !Device::all(DeviceKind::Vulkan).empty();
  EXPECT_TRUE(fails(cistern("voxelize absent.pcd --device vulkan"), 1,
                    present ? "use --device cpu or cuda" : "vulkan:0: "));
}

}  // namespace
}  // namespace cistern::test
