#include <gmock/gmock.h>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

std::string cube_file(Encoding encoding = Encoding::PcdBinary) {
  return encode(widen(cube()), encoding);
}

std::string compressed(std::size_t points, std::uint32_t packed_bytes, std::uint32_t plain_bytes,
                       const std::string& block) {
  return "FIELDS x y z\nPOINTS " + std::to_string(points) + "\nDATA binary_compressed\n" +
         bytes_of(packed_bytes) + bytes_of(plain_bytes) + block;
}

TEST(Pcd, HeadersOfOtherWritersAndVersionsAreRead) {
  const std::vector<std::pair<const char*, const char*>> changes = {
      {"TYPE F F F", "TYPE f f f"},
      {"FIELDS x y z", "FIELDS X Y Z"},
      {"FIELDS", "COLUMNS"},
      {"VERSION 0.7", "VERSION .5"},
      {"VERSION 0.7\n", ""},
      {"# .PCD v0.7\n", ""},
      {"COUNT 1 1 1\n", ""},
      {"POINTS 8\n", ""},
      {"POINTS 8", "points 8 # a cube"},
      {"WIDTH 8\nHEIGHT 1\n", ""},
      {"WIDTH 8\nHEIGHT 1", "WIDTH 0\nHEIGHT 0"},
      {"WIDTH 8\nHEIGHT 1", "HEIGHT 2\n# Two rows\nWIDTH 4"},
      {"DATA binary", "DATA BINARY "}};
  for (const auto& [from, to] : changes) {
    EXPECT_EQ(points_in(replaced(cube_file(), from, to)), widen(cube())) << from << " to " << to;
  }
}

TEST(Pcd, FaultyHeadersAreRefusedWithTheirCause) {
  const std::vector<std::array<const char*, 3>> faults = {
      {"SIZE 4 4 4", "SIZE 4 4", "SIZE has 2 values, but needs 3"},
      {"SIZE 4 4 4", "SIZE 4 4 2", "field 'z' has TYPE 'F' and SIZE '2'"},
      {"COUNT 1 1 1", "COUNT 1 2 1", "field y must hold one value"},
      {"FIELDS x y z\n", "", "no FIELDS line"},
      {"HEIGHT 1", "HEIGHT 2", "8 POINTS, but WIDTH 8 x HEIGHT 2 is 16"},
      {"HEIGHT 1", "HEIGHT 2305843009213693953", "more than any file holds"},
      {"POINTS 8", "POINTS 8\nPOINTS 4", "two POINTS lines"},
      {"POINTS", "\x1b[2J", "line 10 starts with '\\x1b[2J'"},
      {"DATA binary", "DATA zipped", "DATA is 'zipped'"}};
  for (const auto& [from, to, cause] : faults) {
    EXPECT_THAT(refusal_of(replaced(cube_file(), from, to)), HasSubstr(cause));
  }
}

TEST(Pcd, RecordAboveTheLimitIsRefused) {
  for (const std::string count : {"5000000", "4611686018427387904"}) {
    EXPECT_THAT(refusal_of("FIELDS x y z h\nCOUNT 1 1 1 " + count + "\nPOINTS 1\nDATA binary\n"),
                HasSubstr("field 'h' makes a record larger than the limit of 16 MiB"));
  }
}

TEST(Pcd, BinaryDataMayLookLikeMoreHeader) {
  for (const std::string start : {"DATA", "\n\n\nA", "# xA", "\r\n A"}) {
    const std::string file = replaced("FIELDS x y z\nPOINTS 1\nDATA binary\n***", "*", start);
    const float value = std::bit_cast<float>(std::array{start[0], start[1], start[2], start[3]});
    EXPECT_EQ(points_in(file), (Points<double>{{value, value, value}}));
  }
}

TEST(Pcd, PaddingAndFieldsOfSeveralValuesArePassed) {
  const std::string header =
      "FIELDS _ x y _ z\nSIZE 1 4 4 2 4\nTYPE U F F U F\nCOUNT 3 1 1 2 1\nPOINTS 1\nDATA ";
  const std::string x_y = bytes_of(1.F) + bytes_of(2.F);
  const std::string padded = "abc" + x_y + "defg" + bytes_of(3.F);
  const auto stored = [](const std::string& block) {
    const std::string size = bytes_of(static_cast<std::uint32_t>(block.size()));
    return "binary_compressed\n" + size + size + block;
  };
  for (const std::string& data : {std::string("ascii\n0 0 0 1 2 0 0 3\n"), "binary\n" + padded,
                                  stored(padded), stored(x_y + bytes_of(3.F))}) {
    EXPECT_EQ(points_in(header + data), (Points<double>{{1, 2, 3}}));
  }
}

TEST(Pcd, CompressedDataOfEqualSizeIsStillDecompressed) {
  // Five literal bytes, a copy of the first four, and three more literals.
  const std::string one = bytes_of(1.F);
  const std::string block = '\x04' + one + one[0] + "\x40\x03" + '\x02' + one.substr(1);
  EXPECT_EQ(points_in(compressed(1, 12, 12, block)), (Points<double>{{1, 1, 1}}));
}

TEST(Pcd, HighlyCompressedDataIsRead) {
  const Points<double> points(100'000);
  EXPECT_TRUE(points_in(encode(points, Encoding::PcdCompressed)) == points);
}

TEST(Pcd, CopiesReachBackAcrossThePiecesOfALargeBlock) {
  // A period of 2,047 values is nearly as far as a copy reaches. Strays keep the copies short.
  const Points<double> period = widen(scene(2047, 1));
  Points<double> points = widen(scene(100'000, 2));
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i % 5 != 0) points[i] = period[i % period.size()];
  }
  EXPECT_TRUE(points_in(encode(points, Encoding::PcdCompressed)) == points);
}

TEST(Pcd, FalseCompressedSizesAreRefused) {
  const std::string block(20, '\xff');
  EXPECT_THAT(refusal_of(compressed(8, 4'000'000'000, 96, block)),
              HasSubstr("claims 4000000000 bytes, but 20 follow"));
  EXPECT_THAT(refusal_of(compressed(8, 20, 4'000'000'000, block)),
              HasSubstr("8 points of 12 bytes, but the compressed data claims 4000000000"));
  EXPECT_THAT(refusal_of(compressed(300'000'000, 20, 3'600'000'000, block)),
              HasSubstr("cannot expand"));
  EXPECT_THAT(refusal_of(compressed(8, 20, 96, block)), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of(compressed(8, 0, 96, "")), HasSubstr("damaged"));
  const std::string thirteen_literals = '\x0c' + std::string(13, 'a');
  EXPECT_THAT(refusal_of(compressed(1, 14, 12, thirteen_literals)), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of(compressed(2, 14, 24, thirteen_literals)), HasSubstr("damaged"));
}

TEST(Pcd, BinaryDataWithConvertedLineBreaksIsRefused) {
  const double with_line_feed = std::bit_cast<float>(0x41200A0A);
  const std::string file = encode({{with_line_feed, 1, 2}}, Encoding::PcdBinary);
  EXPECT_THAT(refusal_of(replaced(file, "\n", "\r\n")), HasSubstr("copied as text"));
}

}  // namespace
}  // namespace cistern::test
