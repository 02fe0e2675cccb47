#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <random>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

class EveryEncoding : public testing::TestWithParam<Encoding> {
 protected:
  bool is_text() const {
    return GetParam() == Encoding::PcdAscii || GetParam() == Encoding::PlyAscii;
  }

  std::string file_of(const Points<double>& points, DType dtype = DType::Float32) const {
    return encode(points, GetParam(), xyz_fields(dtype));
  }

  /// The cube's file, with a header that claims `count` points.
  std::string cube_claiming(const std::string& count) const {
    return replaced(file_of(widen(cube())), " 8\n", " " + count + "\n");
  }
};

std::string encoding_name(const testing::TestParamInfo<Encoding>& info) {
  constexpr std::array kNames = {"pcd_ascii", "pcd_binary", "pcd_compressed",
                                 "ply_ascii", "ply_little", "ply_big"};
  return kNames.at(info.index);
}

INSTANTIATE_TEST_SUITE_P(, EveryEncoding,
                         testing::Values(Encoding::PcdAscii, Encoding::PcdBinary,
                                         Encoding::PcdCompressed, Encoding::PlyAscii,
                                         Encoding::PlyLittle, Encoding::PlyBig),
                         encoding_name);

TEST_P(EveryEncoding, LargeFloat32CloudReadsBackExactly) {
  const Points<double> points = widen(scene(50'000, 1));  // Several of the reader's windows.
  const PointCloud cloud = read_points(TempFolder().write("scan", file_of(points)));
  EXPECT_EQ(cloud.dtype(), DType::Float32);
  EXPECT_TRUE(points_of(cloud) == points);
}

TEST_P(EveryEncoding, Float64KeepsItsDecimals) {
  const Points<double> points = widen(scene(100, 2), {500'000.123, 5'400'000.456, 0});
  EXPECT_EQ(points_in(file_of(points, DType::Float64)), points);
}

TEST_P(EveryEncoding, MixedAndIntegerCoordinatesWidenToFloat64) {
  const Points<double> points = {{0.1F, 5'400'000.1, -7}, {-2.5, 0.1, 30'000}};
  const std::vector<FileField> fields = {{"x"}, {"y", DType::Float64}, {"z", DType::Int16}};
  EXPECT_EQ(points_in(encode(points, GetParam(), fields)), points);
}

TEST_P(EveryEncoding, CoordinatesAreFoundAmongAnyFields) {
  EXPECT_TRUE(rc::check([&](unsigned seed, bool wide) {
    std::vector<FileField> fields = xyz_fields(wide ? DType::Float64 : DType::Float32);
    for (int extra = *rc::gen::inRange(0, 8); extra > 0; --extra) {
      const auto dtype = static_cast<DType>(*rc::gen::resize(100, rc::gen::inRange(0, 10)));
      fields.push_back({std::to_string(extra) + "th", dtype});
    }
    std::ranges::shuffle(fields, std::mt19937(seed));
    const Points<double> points = widen(scene(*rc::gen::inRange(0, 200), seed));
    RC_ASSERT(points_in(encode(points, GetParam(), fields)) == points);
  }));
}

TEST_P(EveryEncoding, NoPointsIsAnEmptyCloud) {
  EXPECT_THAT(points_in(file_of({})), testing::IsEmpty());
}

TEST_P(EveryEncoding, PointsThatAreNotFiniteStay) {
  const Points<double> points = points_in(file_of({{NAN, HUGE_VAL, -HUGE_VAL}}));
  ASSERT_EQ(points.size(), 1U);
  EXPECT_THAT(points[0], testing::ElementsAre(testing::IsNan(), HUGE_VAL, -HUGE_VAL));
}

TEST_P(EveryEncoding, ContentCountsAndNotTheName) {
  for (const char* name : {"a.PCD", "a.ply", "a.bin", "a.pcd.bin", "a b.txt"}) {
    EXPECT_EQ(points_in(file_of(widen(cube())), name), widen(cube())) << name;
  }
}

TEST_P(EveryEncoding, TrailingZerosOrALineBreakAreIgnored) {
  for (const std::string& tail : {std::string(4000, '\0'), std::string("\r\n")}) {
    EXPECT_EQ(points_in(file_of(widen(cube())) + tail), widen(cube()));
  }
}

TEST_P(EveryEncoding, TruncationAtEveryLengthIsRefused) {
  const std::string file = file_of(widen(cube()));
  // Text that is cut inside its last number is a sound file with another number.
  const std::size_t sound_length = is_text() ? file.rfind(' ') + 2 : file.size();
  for (std::size_t length = 0; length < sound_length; ++length) {
    const std::string cause = refusal_of(file.substr(0, length));
    if (length >= std::string_view("# .PCD").size()) {
      EXPECT_THAT(cause, HasSubstr("truncated")) << "at " << length << " bytes";
    }
  }
}

TEST_P(EveryEncoding, ClaimOfTooManyPointsIsRefusedBeforeAllocating) {
  for (const char* count : {"9", "1000000000000", "18446744073709551615"}) {
    EXPECT_THAT(refusal_of(cube_claiming(count)), HasSubstr(std::string("claims ") + count));
  }
}

TEST_P(EveryEncoding, ClaimOfTooFewPointsIsRefused) {
  EXPECT_THAT(refusal_of(cube_claiming("7")), HasSubstr("header claims"));
  EXPECT_THAT(refusal_of(cube_claiming("0")), HasSubstr("header claims"));
}

TEST_P(EveryEncoding, ClaimThatIsNoCountIsRefused) {
  for (const char* count : {"-8", "8.5", "eight", "99999999999999999999"}) {
    EXPECT_THAT(refusal_of(cube_claiming(count)), HasSubstr("not a count"));
  }
}

TEST_P(EveryEncoding, TwoFilesJoinedAreRefused) {
  const std::string file = file_of(widen(cube()));
  EXPECT_THAT(refusal_of(file + file), HasSubstr("than its header claims"));
}

TEST_P(EveryEncoding, EachCoordinateMustBeThereOnce) {
  EXPECT_THAT(refusal_of(encode({}, GetParam(), {{"x"}, {"y"}, {"rgb"}})),
              HasSubstr("no field named z; their fields are 'x y rgb'"));
  EXPECT_THAT(refusal_of(encode({}, GetParam(), {{"x"}, {"y"}, {"z"}, {"X"}})),
              HasSubstr("more than one field named x"));
}

TEST_P(EveryEncoding, DamageGivesTheSameNumberOfPointsOrAFormatError) {
  const std::string sound = file_of(widen(scene(20, 3)));
  std::mt19937 random(1);
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string file = sound;
    file[at] = static_cast<char>(random());
    try {
      EXPECT_EQ(points_in(file).size(), 20U) << "damage at " << at;
    } catch (const FormatError& error) {
      EXPECT_THAT(error.what(), testing::Not(HasSubstr("\n")));
    }
  }
}

}  // namespace
}  // namespace cistern::test
