#include "cistern/points/io/point_reader.hpp"

#include <future>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/io/las_files.hpp"
#include "points/io/samples.hpp"
#include "support/backends.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

std::size_t read_count(PointReader& reader, View<std::byte> room) {
  return reader.read(room).shape().extent(0);
}

class EveryReader : public testing::TestWithParam<Sample> {
 protected:
  void SetUp() override {
    if (GetParam().needs_laszip() && !has_laszip()) GTEST_SKIP() << kNoLaszip;
  }

  std::filesystem::path write(const std::string& content) const {
    return folder.write(GetParam().name, content);
  }

  TempFolder folder;
};

INSTANTIATE_TEST_SUITE_P(, EveryReader, testing::ValuesIn(every_sample()),
                         testing::PrintToStringParamName());

TEST_P(EveryReader, ChunksAndPartsGiveTheWholeCloud) {
  for (const std::size_t size : {3, 20'000}) {
    const auto path = write(GetParam().content(size));
    const Points<double> whole = points_of(read_points(path));
    ASSERT_EQ(whole.size(), size);
    for (const auto& [parts, chunk_bytes] : {std::pair{1, 24}, {2, 100'008}, {7, 1'000}}) {
      EXPECT_TRUE(points_in_parts(path, parts, chunk_bytes) == whole) << parts << " parts";
    }
  }
}

TEST_P(EveryReader, PartsAreEvenOrTheFirstHasAll) {
  const auto path = write(GetParam().content(1'000));
  Buffer<std::byte> room(Location::host(), 24'000);
  for (std::size_t index = 0; index < 4; ++index) {
    PointReader reader(path, {index, 4});
    EXPECT_EQ(reader.dtype(), read_points(path).dtype());
    const auto size = static_cast<double>(read_count(reader, room));
    const double whole = index == 0 ? 1'000 : 0;
    EXPECT_NEAR(size, GetParam().splits ? 250 : whole, GetParam().needs_laszip() ? 92 : 0);
  }
}

TEST_P(EveryReader, ProgressRisesFromZeroToOne) {
  PointReader reader(write(GetParam().content(1'000)));
  Buffer<std::byte> room(Location::host(), 100 * 3 * size_bytes(reader.dtype()));
  for (int tenths = 0; tenths <= 10; ++tenths) {
    EXPECT_NEAR(reader.progress(), tenths / 10.0, 0.05);
    EXPECT_EQ(read_count(reader, room), tenths < 10 ? 100U : 0U);
  }
  EXPECT_EQ(reader.progress(), 1);
  EXPECT_EQ(read_count(reader, room), 0U);
}

TEST_P(EveryReader, PipeGivesWhatAFileGives) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  const std::string content = GetParam().content(20'000);
  make_fifo(folder / GetParam().name);
  const auto writer = std::async(std::launch::async, [&] { write(content); });
  EXPECT_TRUE(points_of(read_points(folder / GetParam().name)) ==
              points_in(content, GetParam().name));
}

TEST(PointReader, FaultAtTheEndIsThrownByTheLastPartEveryTime) {
  const TempFolder folder;
  const auto path = folder.write("a.pcd", encode(widen(cube()), Encoding::PcdBinary) + "more");
  Buffer<std::byte> room(Location::host(), 4 * 12);
  PointReader last(path, {1, 2});
  EXPECT_EQ(read_count(last, room), 4U);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { last.read(room); }, throws<FormatError>("a.pcd: the file has 4 bytes more"));
  }
}

TEST(PointReader, PipeThatEndsEarlyIsRefused) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  const TempFolder folder;
  make_fifo(folder / "pipe.bin");
  for (const std::string& file : {encode(widen(cube()), Encoding::PcdBinary), encode_las(survey(8)),
                                  encode_raw(widen(cube()), 4)}) {
    const auto writer = std::async(
        std::launch::async, [&] { folder.write("pipe.bin", file.substr(0, file.size() - 1)); });
    EXPECT_THAT([&] { read_points(folder / "pipe.bin"); }, throws<FormatError>("truncated"));
  }
}

TEST(PointReader, MisuseIsRefused) {
  const TempFolder folder;
  const auto path = folder.write("a.xyz", "1 2 3\n");
  EXPECT_THAT([&] { PointReader(path, {2, 2}); }, throws<InvalidArgument>("no part 2 of 2"));
  EXPECT_THAT([&] { PointReader(null_device(), {0, 2}); }, throws<InvalidArgument>("a pipe"));
  EXPECT_THAT([&] { PointReader{folder.path()}; }, throws<IoError>("Is a directory"));
  PointReader reader(path);
  Buffer<std::byte> room(Location::host(), 100);
  EXPECT_THAT([&] { reader.read(room.view().slice(0, 23)); },
              throws<InvalidArgument>("at least 24"));
  EXPECT_THAT([&] { reader.read(room.view().slice(4, 48)); },
              throws<InvalidArgument>("aligned to 8"));
}

}  // namespace
}  // namespace cistern::test
