#include "cistern/points/segment_statistics.hpp"

#include "points/primitives/fixture.hpp"
#include "support/clouds.hpp"

namespace cistern::test {
namespace {

using testing::ElementsAre;
using Numbers = std::vector<std::uint32_t>;

class SegmentStatistics : public PrimitiveTest {
 protected:
  SegmentStatisticsArgs args_for(const Points<double>& points, View<const std::uint32_t> indices,
                                 const Numbers& starts) {
    const auto segments = static_cast<std::uint32_t>(starts.size() - 1);
    return {as_points(input(points)),
            indices,
            input(starts),
            input_count(segments),
            output<Voxel>(segments),
            output<std::uint32_t>(1),
            scratch(segment_statistics_scratch_bytes(device(), segments))};
  }

  /// Points 0 to 7 are a cube in voxel (0, 0, 0), and points 8 to 15 one in voxel (-3, 2, 1).
  SegmentStatisticsArgs cubes(const Numbers& indices = {8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4,
                                                        5, 6, 7},
                              const Numbers& starts = {0, 8, 16}) {
    Points<double> points = widen(cube());
    for (const auto& point : widen(cube(), {-3, 2, 1})) points.push_back(point);
    return args_for(points, input(indices), starts);
  }

  std::vector<Voxel> voxels_of(const SegmentStatisticsArgs& args) {
    segment_statistics(args, stream());
    return to_host(args.voxels.slice(0, to_host(args.voxel_count)[0]));
  }

  template <class Exception = CapacityExceeded>
  void expect_failure(const SegmentStatisticsArgs& args, const std::string& text) {
    segment_statistics(args, stream());
    expect_fault<Exception>(text);
    EXPECT_THAT(to_host(args.voxel_count), ElementsAre(0));
  }

  void expect_refused(const SegmentStatisticsArgs& args, const std::string& text) {
    EXPECT_THAT([&] { segment_statistics(args, stream()); }, throws<InvalidArgument>(text));
  }
};
CISTERN_ON_EVERY_BACKEND(SegmentStatistics);

TEST_P(SegmentStatistics, DescribesSegmentsInTheirOrder) {
  const std::vector<Voxel> voxels = voxels_of(cubes());
  ASSERT_EQ(voxels.size(), 2U);
  EXPECT_THAT(voxels[0].index, ElementsAre(-3, 2, 1));
  EXPECT_THAT(voxels[0].mean, ElementsAre(-2.5, 2.5, 1.5));
  EXPECT_THAT(voxels[1].index, ElementsAre(0, 0, 0));
  EXPECT_EQ(voxels[1].count, 8U);
  EXPECT_FLOAT_EQ(voxels[1].covariance[0], 1.0F / 14);
  EXPECT_FLOAT_EQ(voxels[1].inverse_covariance[5], 14.0F);
}

TEST_P(SegmentStatistics, LeavesOutSparseAndCoincidentSegments) {
  const Numbers indices = {9, 9, 9, 9, 9, 9, 0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13};
  const std::vector<Voxel> voxels = voxels_of(cubes(indices, {0, 6, 11, 17}));
  ASSERT_EQ(voxels.size(), 1U);
  EXPECT_THAT(voxels[0].index, ElementsAre(-3, 2, 1));
  EXPECT_EQ(voxels[0].count, 6U);
}

TEST_P(SegmentStatistics, SumsASegmentWhoseMomentsOutgrow64Bits) {
  // Past 2^25 points this far from the centre, xx overflows upwards and xy downwards.
  constexpr std::uint32_t kHalf = 18'000'000;
  constexpr double kStep = 0x1p-10;
  const View<std::uint32_t> indices = output<std::uint32_t>(2 * kHalf);
  fill(indices.bytes(), std::byte{0}, stream());
  copy(input(Numbers(kHalf, 1)), indices.slice(kHalf, kHalf), stream());
  const Points<double> points = {{0, 1 - kStep, 0}, {kStep, 1 - 2 * kStep, 0}};

  const std::vector<Voxel> voxels = voxels_of(args_for(points, indices, {0, 2 * kHalf}));
  ASSERT_EQ(voxels.size(), 1U);
  EXPECT_EQ(voxels[0].count, 2 * kHalf);
  EXPECT_NEAR(voxels[0].mean[0], kStep / 2, 1e-12);
  // A line of variance kStep^2 / 2 along (1, -1, 0), with the other eigenvalues raised to 1%.
  EXPECT_NEAR(voxels[0].covariance[0], 1.01 * kStep * kStep / 4, 1e-12);
  EXPECT_NEAR(voxels[0].covariance[1], -0.99 * kStep * kStep / 4, 1e-12);
}

TEST_P(SegmentStatistics, TooLittleRoomIsAFault) {
  SegmentStatisticsArgs args = cubes();
  args.voxels = output<Voxel>(1);
  expect_failure(args, "2 voxels are kept, but voxels has room for 1");
  args = cubes();
  args.options.max_voxels = 1;
  expect_failure(args, "there are 2 segments, but starts and max_voxels allow 1");
  args = cubes();
  args.segment_count = input_count(1'000'000);
  expect_failure(args, "there are 1000000 segments");
}

TEST_P(SegmentStatistics, SegmentsThatDoNotFitThePointsAreAFault) {
  const std::string text = "not the points of one voxel";
  expect_failure<InvalidData>(cubes({0, 1, 2}, {0, 4'000'000'000}), text);
  expect_failure<InvalidData>(cubes({0, 1, 2}, {0, 3, 1}), text);
  expect_failure<InvalidData>(cubes({0, 1, 2}, {0, 0, 3}), text);
  expect_failure<InvalidData>(cubes({0, 1, 16}, {0, 3}), text);
  expect_failure<InvalidData>(cubes({0, 1, 8}, {0, 3}), text);
  SegmentStatisticsArgs args = cubes();
  args.options.leaf = 0.5;
  expect_failure<InvalidData>(args, text);
  expect_failure<InvalidData>(cubes({0, 1, 2, 3, 4, 5, 6, 7}, {0, 6, 8}), text);
}

TEST_P(SegmentStatistics, RefusesBadArguments) {
  const SegmentStatisticsArgs good = cubes();
  SegmentStatisticsArgs args = good;
  args.options.min_points = 0;
  expect_refused(args, "min_points is 0");
  args = good;
  args.voxel_count = {};
  expect_refused(args, "voxel_count has 0 elements");
  args = good;
  args.segment_count = good.voxel_count;
  expect_refused(args, "voxel_count overlaps segment_count");
}

}  // namespace
}  // namespace cistern::test
