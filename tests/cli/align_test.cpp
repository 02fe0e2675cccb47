#include <sstream>

#include "channel_command.hpp"
#include "points/io/encodings.hpp"
#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

class AlignCommand : public ChannelCommand {
 protected:
  AlignCommand() {
    folder.write("map.ply", encode(survey(simulator::street()), Encoding::PlyLittle));
  }

  /// It speeds up to 3 m a scan, which no search from the last pose alone would follow.
  static Pose pose_at(int step) {
    return Pose::from_xyz_rpy({-4 + 0.375 * step * (step + 1), 0.1 * step, 1.8},
                              {0, 0, 0.05 * step});
  }

  void write_scan(const std::string& name, int step) const {
    folder.write(name, encode(simulate(simulator::street(), pose_at(step)), Encoding::PcdBinary));
  }

  Result align(const std::string& arguments) const {
    return shell(folder, "cistern align --threads 1 --device " + device().name() + " " + arguments);
  }

  /// Checks the poses of a trajectory, and returns its times and comments.
  static std::vector<std::string> times_in(const std::string& trajectory) {
    std::vector<std::string> times;
    std::istringstream lines(trajectory);
    for (std::string line; std::getline(lines, line);) {
      const Pose expected = pose_at(static_cast<int>(times.size()));
      times.push_back(line.starts_with('#') ? line : line.substr(0, line.find(' ')));
      if (line.starts_with('#')) continue;
      std::istringstream row(line.substr(times.back().size()));
      const auto next = [&] { return *std::istream_iterator<double>(row); };
      for (const double part : expected.translation()) EXPECT_NEAR(next(), part, 0.02) << line;
      for (const double part : expected.quaternion()) EXPECT_NEAR(next(), part, 1e-3) << line;
    }
    return times;
  }
};

CISTERN_ON_EVERY_BACKEND(AlignCommand);

TEST_P(AlignCommand, PrintsThePoseOfOneScanFromACloudOrAStoredMap) {
  write_scan("scan.pcd", 2);
  const std::string rest = " scan.pcd --guess -1.5,0,1.8,0,0,2deg";
  const nlohmann::json result = json_lines(align("map.ply --leaf 2 --json" + rest).out).at(0);
  EXPECT_EQ(result["converged"], true);
  EXPECT_GT(result["score"], 1);
  EXPECT_GT(result["iterations"], 1);
  EXPECT_GT(result["hessian"][5][5], 0);
  ASSERT_EQ(voxelize("map.ply --leaf 2 -o map.cgrid").status, 0);
  EXPECT_EQ(json_lines(align("map.cgrid --json" + rest).out).at(0)["pose"], result["pose"]);

  const Result plain = align("map.cgrid" + rest);
  EXPECT_THAT(plain.err, HasSubstr("converged  yes"));
  std::istringstream matrix(plain.out);
  for (std::size_t i = 0; i < 16; ++i) {
    EXPECT_NEAR(result["pose"][i / 4][i % 4], pose_at(2).matrix[i], 0.02);
    EXPECT_NEAR(*std::istream_iterator<double>(matrix), result["pose"][i / 4][i % 4], 1e-6);
  }
  EXPECT_TRUE(fails(align("map.cgrid --leaf 1" + rest), 1, "it has leaf 2"));
}

TEST_P(AlignCommand, GivesTheReasonAndNoPoseIfItHasNotConverged) {
  write_scan("scan.pcd", 0);
  const Result plain = align("map.ply scan.pcd --guess 900,0,0,0,0,0");
  EXPECT_EQ(plain.out, "");
  EXPECT_THAT(plain.err, HasSubstr("no overlap"));
  const nlohmann::json result =
      json_lines(align("map.ply scan.pcd --min-points 99999 --json").out).at(0);
  EXPECT_EQ(result["converged"], false);
  EXPECT_EQ(result["status"], "empty_map");
  EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr("grid is empty"));
}

TEST_P(AlignCommand, TracksAFolderInTheOrderOfItsNumbersAndPastALostScan) {
  for (int step = 0; step < 6; ++step)
    write_scan("scans/" + std::to_string(8 + step) + ".5.pcd", step);
  folder.write("scans/11.5.pcd", encode(Points<double>(), Encoding::PcdBinary));
  const Result result = align("map.ply scans --guess -4,0,1.8,0,0,0");
  EXPECT_THAT(times_in(result.out),
              testing::ElementsAre("8.5", "9.5", "10.5", "# 11.5 not converged: empty_scan", "12.5",
                                   "13.5"));
  EXPECT_THAT(result.err, HasSubstr("5 of 6 scans converged"));
}

TEST_P(AlignCommand, KeepsThePosesBeforeABadFile) {
  write_scan("a.pcd", 0);
  write_scan("b.pcd", 1);
  folder.write("c.pcd", "VERSION 0.7\n");
  EXPECT_TRUE(ends_in_failure(align("map.ply a.pcd b.pcd c.pcd --guess -4,0,1.8,0,0,0 -o way.tum"),
                              "c.pcd"));
  EXPECT_THAT(times_in(content_of(folder / "way.tum")), testing::ElementsAre("0", "1"));
}

TEST_P(AlignCommand, TracksAChannel) {
  write_scan("a.pcd", 0);
  write_scan("b.pcd", 1);
  Job publish(folder, publisher("a.pcd b.pcd --rate 0"));
  ASSERT_TRUE(publish.says("Waiting for 1 receiver"));
  EXPECT_EQ(align("map.ply channel:lidar --guess -4,0,1.8,0,0,0 -o way.tum").status, 0);
  const std::vector<std::string> times = times_in(content_of(folder / "way.tum"));
  ASSERT_EQ(times.size(), 2U);
  EXPECT_THAT(times[0], testing::MatchesRegex("[0-9]{10}\\.[0-9]{9}"));
  EXPECT_LT(times[0], times[1]);
}

TEST(AlignUsage, MistakesAreNamed) {
  const TempFolder folder;
  const auto align = [&](const std::string& more) {
    return shell(folder, "cistern align \"$SAMPLE\" " + more);
  };
  EXPECT_TRUE(fails(align(""), 2, "SCAN is required"));
  for (const char* guess :
       {"1,2,3", "1,2,3,0,0,", "1deg,2,3,0,0,0", "nan,0,0,0,0,0", "0,0,0,0,0,0,0"}) {
    EXPECT_TRUE(fails(align(std::string("a.pcd --guess ") + guess), 2, "six numbers"));
  }
  EXPECT_TRUE(fails(align("a.pcd --guess 0,0,0,0,0,90"), 2, "write 90deg"));
  EXPECT_TRUE(fails(align("a.pcd -o b.pcd"), 2, "trajectory"));
  EXPECT_TRUE(fails(align(". -o out.txt"), 2, "taken for points"));
  EXPECT_TRUE(fails(align("a.pcd --frames 2"), 2, "for a channel"));
  EXPECT_TRUE(fails(align("a.pcd"), 1, "a.pcd: cannot read"));
}

}  // namespace
}  // namespace cistern::test
