#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <random>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

/// So many points that their records divide evenly by any size.
Points<double> street() {
  Points<double> points = points_of(read_points("examples/data/street.pcd"));
  points.resize(21'000);
  return points;
}

TEST(RawScan, NameTellsKittiFromNuScenes) {
  const Points<double> points = street();
  EXPECT_TRUE(points_in(encode_raw(points, 4), "000001.bin") == points);
  EXPECT_TRUE(points_in(encode_raw(points, 4), "000001.BIN") == points);
  EXPECT_TRUE(points_in(encode_raw(points, 5), "lidar_top.pcd.bin") == points);
  EXPECT_TRUE(points_in(encode_raw(points, 5), "LIDAR_TOP.PCD.BIN") == points);
}

TEST(RawScan, AnyCloudInAnyOrderIsRead) {
  EXPECT_TRUE(rc::check([](unsigned seed, bool shuffled) {
    Points<double> points = widen(scene(*rc::gen::inRange(1, 500), seed));
    if (shuffled) std::ranges::shuffle(points, std::mt19937(seed));
    RC_ASSERT(points_in(encode_raw(points, 4), "a.bin") == points);
    RC_ASSERT(points_in(encode_raw(points, 5), "a.pcd.bin") == points);
  }));
}

TEST(RawScan, MissingReturnsDoNotMakeItForeign) {
  Points<double> points = street();
  std::fill_n(points.begin(), 1000, std::array<double, 3>{NAN, NAN, NAN});
  std::fill_n(points.begin() + 1000, 1000, std::array<double, 3>{});
  points[2500] = {3e38, 3e38, 3e38};
  EXPECT_EQ(points_in(encode_raw(points, 4), "a.bin").size(), points.size());
}

TEST(RawScan, FirstValueMayLookLikeText) {
  for (const std::uint32_t bits : {0x41BFBBEFU, 0x4100FEFFU, 0x4100FFFEU, 0x410A2023U}) {
    Points<double> points = widen(cube());
    points[0][0] = std::bit_cast<float>(bits);
    EXPECT_EQ(points_in(encode_raw(points, 4), "a.bin"), points);
  }
}

TEST(RawScan, PartOfARecordIsRefused) {
  const std::string file = encode_raw(widen(cube()), 4);
  for (std::size_t length = 1; length < file.size(); ++length) {
    if (length % 16 == 0) continue;
    EXPECT_THAT(refusal_of(file.substr(0, length), "a.bin"), HasSubstr("not whole KITTI points"));
  }
}

TEST(RawScan, RecordsOfAnotherSizeAreRefused) {
  const Points<double> points = street();
  EXPECT_THAT(refusal_of(encode_raw(points, 5), "a.bin"), HasSubstr("rename it to NAME.pcd.bin"));
  EXPECT_THAT(refusal_of(encode_raw(points, 4), "a.pcd.bin"), HasSubstr("rename it to NAME.bin"));
  EXPECT_THAT(refusal_of(encode_raw(points, 3), "a.bin"), HasSubstr("seems to have 3"));
  EXPECT_THAT(refusal_of(encode_raw(points, 6), "a.bin"), HasSubstr("seems to have 6"));
  EXPECT_THAT(refusal_of(encode_raw(points, 9), "a.bin"), HasSubstr("seems to have 9"));

  std::string pcl_points;
  for (const auto& [x, y, z] : points) {
    for (const double value : {x, y, z, 1.0, 40.0, 0.0, 0.0, 0.0}) {
      pcl_points += bytes_of(static_cast<float>(value));
    }
  }
  EXPECT_THAT(refusal_of(pcl_points, "a.bin"), HasSubstr("seems to have 8"));
}

TEST(RawScan, OtherBytesAreRefused) {
  std::mt19937 random(1);
  std::string noise, integers, doubles;
  for (int i = 1; i <= 400; ++i) {
    noise += bytes_of(static_cast<std::uint32_t>(random()));
    integers += bytes_of(i);
    doubles += bytes_of(std::sqrt(i));
  }
  for (const std::string& file : {noise, integers, doubles}) {
    EXPECT_THAT(refusal_of(file, "a.bin"), HasSubstr("not little-endian float32 coordinates"));
  }
}

TEST(RawScan, TextIsRefused) {
  EXPECT_THAT(refusal_of("1.25 2.50 3.125\n1.25 2.50 3.125\n", "a.bin"), HasSubstr("it is text"));
  EXPECT_THAT(refusal_of("1.25 2.50 3.125\n", "a.bin"), HasSubstr("it is text"));
}

}  // namespace
}  // namespace cistern::test
