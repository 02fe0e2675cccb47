#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/io/las_files.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

class Laz : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_laszip()) GTEST_SKIP() << kNoLaszip;
  }

  std::string file_of(int format) const {
    return compress_las(encode_las(points, {4, format}), 100);
  }

  static std::size_t record_offset(const std::string& file) {
    return file.find("laszip encoded") + 52;
  }

  static std::size_t data_offset(const std::string& file) {
    std::uint32_t offset = 0;
    std::memcpy(&offset, &file[96], sizeof(offset));
    return offset;
  }

  const Points<double> points = survey(250);
};

TEST_F(Laz, ChunksOfAnySizeAndExtendedRecordsAreReadAsInCopc) {
  std::string file = file_of(7);
  file = patched(file, record_offset(file) + 12, ~0U);
  file = patched(patched(file, 235, std::uint64_t{file.size()}), 243, 1) + std::string(60, '\0');
  EXPECT_TRUE(points_in(file) == points);
  file.pop_back();
  EXPECT_THAT(refusal_of(file), HasSubstr("truncated"));
}

TEST_F(Laz, FileWrittenToAPipeHasTheTablesPositionAtItsEnd) {
  for (const int format : {1, 6}) {
    const std::string file = file_of(format);
    const std::size_t data = data_offset(file);
    EXPECT_TRUE(points_in(patched(file, data, ~0UL) + file.substr(data, 8)) == points);
  }
}

TEST_F(Laz, UnfinishedFileIsRefused) {
  const std::string file = file_of(1);
  const std::uint64_t data = data_offset(file);
  EXPECT_THAT(refusal_of(patched(file, data, data)), HasSubstr("its writer did not finish"));
}

TEST_F(Laz, DamageWithinAChunkIsRefused) {
  for (const int format : {1, 6}) {
    const std::string file = file_of(format);
    EXPECT_THAT(refusal_of(patched(file, data_offset(file) + 200, 0)), HasSubstr("damaged"));
  }
}

TEST_F(Laz, CodeThatWouldCrashLaszipIsRefused) {
  for (const auto& [format, head_bytes] : {std::pair{1, 28}, {6, 30 + 4 + 9 * 4}}) {
    const std::string file = file_of(format);
    EXPECT_THAT(refusal_of(patched(file, data_offset(file) + 8 + head_bytes, ~0U)),
                HasSubstr("a code that no writer gives"));
  }
}

TEST_F(Laz, RecordThatDoesNotSuitThePointsIsRefused) {
  const std::string file = file_of(1);
  EXPECT_THAT(refusal_of(patched(file, record_offset(file), '\3')), HasSubstr("does not suit"));
  EXPECT_THAT(refusal_of(patched(file, record_offset(file) + 38, '\0')),
              HasSubstr("does not suit"));
  EXPECT_THAT(refusal_of(replaced(file, "laszip encoded", "laszip_encoded")),
              HasSubstr("LASzip's record is missing"));
}

TEST_F(Laz, BoundsMayBeRoundedOrAbsentButNotFalse) {
  const std::string file = file_of(6);
  const double max_x = std::ranges::max(points)[0];
  EXPECT_TRUE(points_in(patched(file, 179, max_x - 0.01)) == points);
  EXPECT_TRUE(points_in(patched(file, 179, std::array<double, 6>{})) == points);
  EXPECT_THAT(refusal_of(patched(file, 179, max_x - 5)), HasSubstr("outside the header's bounds"));
}

// In a new process, since the library stays once it is loaded.
TEST(LazDeathTest, WithoutLaszipTheMessageSaysHowToInstallIt) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto read_without = [] {
    set_variable("CISTERN_LASZIP", "/absent/liblaszip.so");
    const std::string las = encode_las({}, {.other_records = true});
    const std::string user =
        "laszip encoded" + bytes_of(std::uint16_t{0}) + bytes_of(std::uint16_t{22204});
    try {
      points_in(patched(las, 104, '\x80').replace(229, user.size(), user), "a.laz");
    } catch (const Unavailable& error) {
      std::fputs(error.what(), stderr);
    }
    std::exit(0);
  };
  EXPECT_EXIT(read_without(), testing::ExitedWithCode(0), "a.laz: LAZ needs LASzip.*conda install");
}

}  // namespace
}  // namespace cistern::test
