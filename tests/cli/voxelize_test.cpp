#include <cmath>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "points/io/encodings.hpp"
#include "support/reference_grid.hpp"

namespace cistern::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Voxelize : public VoxelizeCommand {
 protected:
  json report_of(const std::string& arguments) const {
    const Result result = voxelize(arguments + " --json");
    EXPECT_EQ(result.status, 0) << result.err;
    return json::parse(result.out);
  }

  void write_scan(const Points<double>& points) const {
    folder.write("scan.pcd", encode(points, Encoding::PcdBinary));
  }
};

CISTERN_ON_EVERY_BACKEND(Voxelize);

ReferenceGrid sample_grid(const VoxelGridOptions& options = {}) {
  return reference_grid(points_of(read_points("examples/data/street.pcd")), options);
}

TEST_P(Voxelize, SampleGivesItsGridAndAFewLines) {
  const ReferenceGrid expected = sample_grid();
  const Result result = voxelize("\"$SAMPLE\" -o grid.csv");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "");
  EXPECT_GT(expected.summary.voxels, 500U);
  EXPECT_TRUE(matches(parse_csv(content_of(folder / "grid.csv")), expected.voxels, 1.0));
  for (const std::string& fact :
       {device().properties().model, std::to_string(expected.summary.points) + " read, 0 skipped",
        std::to_string(expected.summary.voxels) + " kept",
        std::string(on_gpu() ? "bytes up" : "none"), std::string(" ms "),
        std::string("grid.csv")}) {
    EXPECT_THAT(result.err, HasSubstr(fact));
  }
}

TEST_P(Voxelize, OptionsReachTheGrid) {
  const Result result = voxelize("--leaf 0.5 --min-points 010 --threads 3 \"$SAMPLE\" -o -");
  const ReferenceGrid expected = sample_grid({.leaf = 0.5, .min_points = 10});
  EXPECT_TRUE(matches(parse_csv(result.out), expected.voxels, 0.5));
}

TEST_P(Voxelize, SeveralInputsOfAnyFormatMakeOneGrid) {
  const Points<double> points = widen(scene(3000, 1));
  const auto part = [&](int i) {
    return Points<double>(points.begin() + 1000 * i, points.begin() + 1000 * (i + 1));
  };
  write_scan(points);
  folder.write("a.ply", encode(part(0), Encoding::PlyBig, xyz_fields(DType::Float64)));
  folder.write("b.bin", encode_raw(part(1), 4));
  folder.write("c.pcd.bin", encode_raw(part(2), 5));
  folder.write("none.pcd", encode({}, Encoding::PcdAscii));
  const std::string csv = voxelize("c.pcd.bin none.pcd a.ply b.bin -o -").out;
  EXPECT_TRUE(matches(parse_csv(csv), reference_grid(points).voxels, 1.0));
  EXPECT_TRUE(csv == voxelize("scan.pcd -o -").out);
}

TEST_P(Voxelize, StandardStreamsServeAsFiles) {
  const std::string csv = voxelize("\"$SAMPLE\" -o -").out;
  folder.write("log", "earlier\n");
  EXPECT_EQ(shell(folder, "cat \"$SAMPLE\" | " + command() + "- -o /dev/stdout >>log").status, 0);
  EXPECT_TRUE(content_of(folder / "log") == "earlier\n" + csv);
}

TEST_P(Voxelize, JsonHoldsTheSummary) {
  Points<double> points = widen(cube());
  points.insert(points.end(), {{NAN, 0, 0}, {1e20, 0, 0}, {-3, 4, 0.5}});
  write_scan(points);
  json report = report_of("scan.pcd");
  EXPECT_GT(report.at("build_ms"), 0);
  for (const char* cost : {"build_ms", "bytes_uploaded", "bytes_downloaded"}) {
    EXPECT_EQ(report.erase(cost), 1U) << cost;
  }
  const json expected = {{"schema_version", 1},
                         {"device", device().name()},
                         {"points", 11},
                         {"skipped", 2},
                         {"out_of_range", 0},
                         {"leaf", 1},
                         {"convention", "cistern"},
                         {"streamed", false},
                         {"ranks", 1},
                         {"occupied", 2},
                         {"voxels", 1},
                         {"min", {-3, 0.25, 0.25}},
                         {"max", {0.75, 4, 0.75}}};
  EXPECT_EQ(report, expected);
  EXPECT_THAT(folder.names(), testing::ElementsAre("scan.pcd"));
}

TEST_P(Voxelize, TransfersAreThoseOfOneBuildHoweverOftenItRepeats) {
  constexpr std::uint64_t kSummaryBytes = 1024;
  for (const std::string repeat : {"0", "4"}) {
    const json report = report_of("\"$SAMPLE\" --repeat " + repeat);
    const auto number = [&](const char* key) { return report.at(key).get<std::uint64_t>(); };
    const std::uint64_t kept_bytes = on_gpu() ? number("voxels") * sizeof(Voxel) : 0;
    EXPECT_EQ(number("bytes_uploaded"), on_gpu() ? number("points") * 3 * sizeof(float) : 0);
    EXPECT_GE(number("bytes_downloaded"), kept_bytes);
    EXPECT_LE(number("bytes_downloaded"), on_gpu() ? kept_bytes + kSummaryBytes : 0);
  }
}

TEST_P(Voxelize, EmptyGridSaysWhy) {
  const std::vector<std::pair<Points<double>, const char*>> cases = {
      {{}, "the input has no points"},
      {{{NAN, 0, 0}}, "every point is not finite"},
      {{{0.1, 0, 0}, {0.2, 0, 0}}, "no voxel has 6 points; raise --leaf or lower --min-points"},
      {Points<double>(6, {0.5, 0.5, 0.5}), "coincide"}};
  for (const auto& [points, reason] : cases) {
    write_scan(points);
    const Result result = voxelize("scan.pcd -o grid.csv --json");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr(reason));
    const json report = json::parse(result.out);
    EXPECT_EQ(report.at("min").is_null(), report.at("occupied") == 0);
    EXPECT_THAT(parse_csv(content_of(folder / "grid.csv")), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace cistern::test
