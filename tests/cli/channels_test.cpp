#include "channel_command.hpp"

namespace cistern::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;

class ChannelsCommand : public ChannelCommand {
 protected:
  json listing() const { return json::parse(shell(folder, "cistern channels --json").out); }
};

CISTERN_ON_EVERY_BACKEND(ChannelsCommand);

TEST_P(ChannelsCommand, NoChannelIsNoFailure) {
  const Result result = shell(folder, "cistern channels");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, testing::HasSubstr("No channel is live"));
  EXPECT_EQ(listing(), json({{"schema_version", 1}, {"channels", json::array()}}));
}

TEST_P(ChannelsCommand, ListsEndsRatesAndDrops) {
  const Receiver lonely("camera/left", pool());
  const Receiver idle("lidar", pool(), {.lag = LagPolicy::DropOldest});
  const Job publish(folder, publisher("\"$SAMPLE\" --loop --rate 200"));
  json list;
  ASSERT_TRUE(eventually([&] {
    list = listing()["channels"];
    return list.at(1)["dropped"] > 0 && list.at(1)["frames_per_second"] > 0;
  })) << list;

  EXPECT_EQ(list[0], json::parse(R"({"name": "camera/left", "has_sender": false, "receivers": 1,
      "device": null, "max_frame_bytes": 0, "published": 0, "dropped": 0, "frames_per_second": 0,
      "bytes_per_second": 0})"));
  const json& lidar = list[1];
  EXPECT_EQ(lidar["has_sender"], true);
  EXPECT_EQ(lidar["receivers"], 1);
  EXPECT_EQ(lidar["device"], device().name());
  EXPECT_EQ(lidar["max_frame_bytes"], read_points("examples/data/street.pcd").size() * 12);
  EXPECT_GT(lidar["published"], lidar["dropped"]);
  EXPECT_GT(lidar["bytes_per_second"], lidar["frames_per_second"]);

  const std::string table = shell(folder, "cistern channels").out;
  EXPECT_THAT(table, ContainsRegex("^NAME +SENDER +RECEIVERS +SLOT +FRAMES/S .* DROPPED\n"));
  EXPECT_THAT(table, ContainsRegex("\ncamera/left +none +1 +- "));
  EXPECT_THAT(table, ContainsRegex("\nlidar +" + device().name() +
                                   " +1 +258 kB +[0-9.]+ +[0-9.]+ .?B/s +[0-9]+ +[1-9][0-9]*\n"));
}

}  // namespace
}  // namespace cistern::test
