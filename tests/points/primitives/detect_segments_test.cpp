#include "cistern/points/detect_segments.hpp"

#include <random>

#include "points/primitives/fixture.hpp"

namespace cistern::test {
namespace {

using testing::ElementsAre;
using Codes = std::vector<std::uint64_t>;
using Numbers = std::vector<std::uint32_t>;

class DetectSegments : public PrimitiveTest {
 protected:
  DetectSegmentsArgs args_for(const Codes& codes, std::size_t room) {
    return {input(codes), output<std::uint32_t>(room + 1), output<std::uint32_t>(1),
            scratch(detect_segments_scratch_bytes(device(), codes.size()))};
  }

  void expect_segments(const Codes& codes, const Numbers& starts, const Numbers& ids) {
    DetectSegmentsArgs args = args_for(codes, starts.size() - 1);
    args.segment_ids = output<std::uint32_t>(codes.size());
    detect_segments(args, stream());
    EXPECT_THAT(to_host(args.segment_count), ElementsAre(starts.size() - 1));
    EXPECT_EQ(to_host(args.starts), starts);
    EXPECT_EQ(to_host(args.segment_ids), ids);
  }

  void expect_refused(const DetectSegmentsArgs& args, const std::string& text) {
    EXPECT_THAT([&] { detect_segments(args, stream()); }, throws<InvalidArgument>(text));
  }
};
CISTERN_ON_EVERY_BACKEND(DetectSegments);

TEST_P(DetectSegments, FindsRunsOfEqualCodes) {
  expect_segments({0, 0, 3, 7, 7, 7}, {0, 2, 3, 6}, {0, 0, 1, 2, 2, 2});
  expect_segments({5}, {0, 1}, {0});
  expect_segments({}, {0}, {});
}

TEST_P(DetectSegments, LeavesOutPointsWithNoCode) {
  expect_segments({4, 4, kNoCode, kNoCode}, {0, 2}, {0, 0, kNoSegment, kNoSegment});
  expect_segments({kNoCode}, {0}, {kNoSegment});
}

TEST_P(DetectSegments, FindsRunsOfAnyLengthInListsOfAnyLength) {
  std::mt19937 random(1);
  for (const std::uint32_t count : {255, 256, 257, 300'001}) {
    for (const unsigned mean_length : {1, 7, 5'000}) {
      Codes codes;
      Numbers starts;
      Numbers ids;
      for (std::uint32_t i = 0; i < count; ++i) {
        if (i == 0 || random() % mean_length == 0) starts.push_back(i);
        codes.push_back(starts.size() << 33);
        ids.push_back(static_cast<std::uint32_t>(starts.size() - 1));
      }
      starts.push_back(count);
      expect_segments(codes, starts, ids);
    }
  }
}

TEST_P(DetectSegments, TooManySegmentsAreAFault) {
  const DetectSegmentsArgs args = args_for({1, 2, 3, 4}, 3);
  detect_segments(args, stream());
  expect_fault("there are 4 segments, but starts has room for 3");
  EXPECT_THAT(to_host(args.segment_count), ElementsAre(0));
}

TEST_P(DetectSegments, UnsortedCodesAreAFault) {
  for (const Codes& codes : {Codes{1, 2, 1}, Codes{1, kNoCode, 2}}) {
    const DetectSegmentsArgs args = args_for(codes, 3);
    detect_segments(args, stream());
    expect_fault<InvalidData>("do not ascend");
    EXPECT_THAT(to_host(args.segment_count), ElementsAre(0));
  }
}

TEST_P(DetectSegments, RefusesBadArguments) {
  const DetectSegmentsArgs good = args_for({1, 2}, 2);
  DetectSegmentsArgs args = good;
  args.starts = {};
  expect_refused(args, "starts is empty");
  args = good;
  args.segment_count = {};
  expect_refused(args, "segment_count has 0 elements");
  args.segment_count = good.starts.slice(2, 1);
  expect_refused(args, "starts overlaps segment_count");
  args = good;
  args.segment_ids = output<std::uint32_t>(1);
  expect_refused(args, "segment_ids has 1 elements, but sorted_codes has 2");
}

}  // namespace
}  // namespace cistern::test
