#include <gmock/gmock.h>

#include <cmath>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/io/las_files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

class LasAndLaz : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam() && !has_laszip()) GTEST_SKIP() << kNoLaszip;
  }

  /// LASzip writes no extended records, so a LAZ file's header must claim none.
  static std::string file_of(const Points<double>& points, LasOptions options = {}) {
    if (!GetParam()) return encode_las(points, options);
    options.other_records = options.other_records && options.minor_version < 4;
    return compress_las(encode_las(points, options), 100);
  }
};

INSTANTIATE_TEST_SUITE_P(, LasAndLaz, testing::Bool(),
                         [](const auto& form) { return form.param ? "laz" : "las"; });

TEST_P(LasAndLaz, EveryVersionAndPointFormatReadsBackExactly) {
  const Points<double> points = survey(250);
  constexpr std::array kLastFormat = {1, 1, 3, 5, 10};
  for (int version = 0; version <= 4; ++version) {
    for (int format = 0; format <= kLastFormat.at(version); ++format) {
      for (const int extra_bytes : {0, 3}) {
        const std::string file = file_of(points, {version, format, extra_bytes, extra_bytes > 0});
        EXPECT_TRUE(points_in(file) == points) << "1." << version << ", format " << format;
      }
    }
  }
}

TEST_P(LasAndLaz, NoPointsOrOneAreRead) {
  for (const std::size_t count : {0, 1}) {
    for (const int format : {1, 6}) {
      EXPECT_EQ(points_in(file_of(survey(count), {4, format})), survey(count));
    }
  }
}

TEST_P(LasAndLaz, WithheldPointsBecomeNan) {
  const Points<double> points = survey(30);
  for (const int format : {1, 7}) {
    const Points<double> read = points_in(file_of(points, {4, format, 0, false, 7}));
    ASSERT_EQ(read.size(), points.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
      EXPECT_TRUE(i % 7 == 0 ? std::isnan(read[i][2]) : read[i] == points[i]) << i;
    }
  }
  // LAS 1.0 has no such flag: the bit is part of the class.
  EXPECT_EQ(points_in(file_of(points, {0, 1, 0, false, 7})), points);
}

TEST_P(LasAndLaz, FalseCountsAreRefused) {
  for (const int format : {0, 6}) {
    const std::string file = patched(file_of(survey(250), {4, format}), 107, 0);
    for (const std::uint64_t count : {0ULL, 100ULL, 240ULL, 260ULL, 1ULL << 40, ~0ULL}) {
      EXPECT_THAT(refusal_of(patched(file, 247, count)), testing::Not(testing::IsEmpty())) << count;
    }
  }
}

TEST_P(LasAndLaz, TruncationIsRefused) {
  for (const int format : {0, 6}) {
    const std::string file = file_of(survey(8), {4, format, 0, true});
    // The very end of a LAZ file is its table of chunks, which the points do not need.
    for (std::size_t length = 4; length < file.size() - (GetParam() ? 8 : 0); ++length) {
      EXPECT_THAT(refusal_of(file.substr(0, length)), HasSubstr("truncated")) << "at " << length;
    }
  }
}

TEST_P(LasAndLaz, FaultyHeadersAreRefusedWithTheirCause) {
  const std::string file = file_of(survey(8), {4, 1});
  EXPECT_THAT(refusal_of(patched(file, 25, '\5')), HasSubstr("LAS version 1.5"));
  EXPECT_THAT(refusal_of(patched(file, 94, std::uint16_t{227})), HasSubstr("LAS 1.4 has 375"));
  EXPECT_THAT(refusal_of(patched(file, 96, 300)), HasSubstr("the points start at byte 300"));
  EXPECT_THAT(refusal_of(patched(file, 104, '\13')), HasSubstr("point format is 11"));
  EXPECT_THAT(refusal_of(patched(file, 105, std::uint16_t{27})), HasSubstr("format 1 needs 28"));
  EXPECT_THAT(refusal_of(patched(file, 107, 7)), HasSubstr("both 7 and 8 points"));
  EXPECT_THAT(refusal_of(patched(file, 139, 0.0)), HasSubstr("y axis has scale 0"));
}

TEST(Las, PointsMayNotReachIntoWhatFollowsThem) {
  const std::string file = encode_las(survey(8), {4, 6, 0, true});
  for (const std::uint64_t count : {7, 9}) {
    EXPECT_THAT(refusal_of(patched(file, 247, count)), HasSubstr("what follows them starts at"));
  }
}

TEST(Las, WaveformsMayFollowThePoints) {
  const std::string file = encode_las(survey(8), {3, 4});
  const std::string waveforms(200, 'w');
  EXPECT_EQ(points_in(patched(file, 227, std::uint64_t{file.size()}) + waveforms), survey(8));
  EXPECT_THAT(refusal_of(file + waveforms), HasSubstr("200 bytes more than its header claims"));
}

}  // namespace
}  // namespace cistern::test
