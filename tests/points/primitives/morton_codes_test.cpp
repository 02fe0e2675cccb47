#include "cistern/points/morton_codes.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include "cistern/points/point_layout.hpp"
#include "points/primitives/fixture.hpp"
#include "support/clouds.hpp"

namespace cistern::test {
namespace {

using testing::Each;
using testing::ElementsAre;

std::uint64_t plain_code(const std::array<float, 3>& point, const MortonCodesArgs& args) {
  std::uint64_t code = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double steps = std::floor(point[axis] * (1.0 / args.leaf)) - args.origin[axis];
    for (std::size_t bit = 0; bit < 21; ++bit) {
      code |= (static_cast<std::uint64_t>(steps) >> bit & 1) << (3 * bit + axis);
    }
  }
  return code;
}

class MortonCodes : public PrimitiveTest {
 protected:
  MortonCodesArgs args_for(const AnyView& points) {
    const std::size_t count = points.shape().extent(0);
    return {points, output<std::uint64_t>(count), output<std::uint32_t>(count)};
  }

  MortonCodesArgs from_zero(const Points<double>& points) {
    MortonCodesArgs args = args_for(as_points(input(points)));
    args.origin = {0, 0, 0};
    return args;
  }

  void expect_refused(const MortonCodesArgs& args, const std::string& text) {
    EXPECT_THAT([&] { morton_codes(args, stream()); }, throws<InvalidArgument>(text));
  }
};
CISTERN_ON_EVERY_BACKEND(MortonCodes);

TEST_P(MortonCodes, InterleavesTheBitsOfEachIndex) {
  const Points<float> points = scene(300'000, 1, 2e5);
  MortonCodesArgs args = args_for(as_points(input(points)));
  args.leaf = 0.3;
  morton_codes(args, stream());
  const std::vector<std::uint64_t> codes = to_host(args.codes);
  const std::vector<std::uint32_t> indices = to_host(args.indices);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(codes[i], plain_code(points[i], args)) << i;
    ASSERT_EQ(indices[i], i);
  }
}

TEST_P(MortonCodes, CountsFromTheOrigin) {
  MortonCodesArgs args = from_zero({{5e6, -7, 0}, {5e6 + 1, -7, 0}, {5e6, -6, 0}, {5e6, -7, 1}});
  args.origin = {5'000'000, -7, 0};
  morton_codes(args, stream());
  EXPECT_THAT(to_host(args.codes), ElementsAre(0, 1, 2, 4));
}

TEST_P(MortonCodes, ReadsUnalignedRecords) {
  constexpr PointLayout kLayout = {DType::Float32, 13, 9, 5, 1};
  const std::array<float, 3> zyx = {4.5F, 0.5F, 1.5F};
  std::vector<std::byte> records(26);
  std::memcpy(&records[14], zyx.data(), sizeof zyx);
  MortonCodesArgs args = args_for({input(records), point_type(kLayout)});
  args.origin = {0, 0, 0};
  morton_codes(args, stream());
  EXPECT_THAT(to_host(args.codes), ElementsAre(0, 0b100'000'001));
}

TEST_P(MortonCodes, PointsThatTheGridSkipsGetNoCodeAndNoFault) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const MortonCodesArgs args = from_zero({{std::nan(""), 0, 0}, {0, -kInfinity, 0}, {0, 0, 3e9}});
  morton_codes(args, stream());
  EXPECT_THAT(to_host(args.codes), Each(kNoCode));
}

TEST_P(MortonCodes, FlagsAPointOutsideTheSpanAndDoesNotWrapIt) {
  constexpr double kLast = kMortonSpan - 0.5;
  for (const double outside : {-0.5, kLast + 1}) {
    const MortonCodesArgs args = from_zero({{kLast, kLast, kLast}, {0, outside, 0}});
    morton_codes(args, stream());
    expect_fault("outside the 2097152 voxels");
    EXPECT_THAT(to_host(args.codes), ElementsAre(kNoCode >> 1, kNoCode));
  }
}

TEST_P(MortonCodes, SpanDoesNotWrapAround32Bits) {
  MortonCodesArgs args = from_zero({{INT32_MIN, 0, 0}});
  args.origin = {INT32_MAX, 0, 0};
  morton_codes(args, stream());
  expect_fault("outside");
}

TEST_P(MortonCodes, PointsPastTheCountGetNoCode) {
  MortonCodesArgs args = from_zero({{1, 0, 0}, {0, 1, 0}, {-9, 0, 0}});
  args.count = input_count(2);
  morton_codes(args, stream());
  EXPECT_THAT(to_host(args.codes), ElementsAre(1, 2, kNoCode));

  args.count = input_count(4);
  morton_codes(args, stream());
  expect_fault("the count is 4, but the view holds 3");
  EXPECT_THAT(to_host(args.codes), Each(kNoCode));
}

TEST_P(MortonCodes, RefusesBadArguments) {
  const MortonCodesArgs good = from_zero({{0, 0, 0}, {1, 1, 1}});
  MortonCodesArgs args = good;
  args.codes = good.codes.slice(0, 1);
  expect_refused(args, "codes has 1 elements, but points has 2");
  args = good;
  args.leaf = 0;
  expect_refused(args, "leaf is 0");
  args = good;
  args.count = output<std::uint32_t>(2);
  expect_refused(args, "count has 2 elements");
  args.count = good.indices.slice(0, 1);
  expect_refused(args, "indices overlaps count");
}

}  // namespace
}  // namespace cistern::test
