#include <gmock/gmock.h>

#include <cmath>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

std::string utf16(const std::string& ascii, std::endian order, std::u16string units = u"\uFEFF") {
  units.append(ascii.begin(), ascii.end());
  std::string bytes;
  for (const char16_t unit : units) bytes += bytes_of(unit, order);
  return bytes;
}

/// The forms that editors, shells and other systems give to lines of text.
std::vector<std::string> saved_forms(const std::string& text) {
  return {"\xEF\xBB\xBF" + text,       replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),  replaced(text, "\n", "\r\r\n"),
          replaced(text, " ", "\t"),   replaced(text, " ", "   "),
          replaced(text, "\n", " \n"), "\n\n" + text};
}

std::string one_row(const std::string& row) {
  return "FIELDS x y z\nPOINTS 1\nDATA ascii\n" + row + "\n";
}

TEST(SavedText, AsciiFilesGiveTheSamePointsHoweverSaved) {
  const Points<double> points = widen(scene(30, 1));
  for (const Encoding encoding : {Encoding::PcdAscii, Encoding::PlyAscii}) {
    const std::string text = encode(points, encoding);
    std::vector<std::string> files = saved_forms(text);
    files.insert(files.end(), {text.substr(0, text.size() - 1), replaced(text, "\n", "\n\n  "),
                               text + "# The end\n", text + '\x1a'});
    for (const std::string& file : files) EXPECT_EQ(points_in(file), points) << file;
  }
}

TEST(SavedText, HeadersOfBinaryFilesMayBeSavedSoToo) {
  for (const Encoding encoding : {Encoding::PcdBinary, Encoding::PcdCompressed, Encoding::PlyBig}) {
    const std::string file = encode(widen(cube()), encoding);
    const std::size_t last_line = file.find(encoding == Encoding::PlyBig ? "end_header" : "DATA");
    const std::size_t body = file.find('\n', last_line) + 1;
    for (const std::string& header : saved_forms(file.substr(0, body))) {
      EXPECT_EQ(points_in(header + file.substr(body)), widen(cube())) << header;
    }
  }
}

TEST(SavedText, Utf16IsReadInBothOrdersWithOrWithoutAMark) {
  const Points<double> points = widen(scene(12'000, 2));  // Several of the reader's windows.
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::string pcd = encode(points, Encoding::PcdAscii);
    EXPECT_TRUE(points_in(utf16(pcd, order, u"\uFEFF# \u010A\u8857\n")) == points);
    EXPECT_TRUE(points_in(utf16(encode(points, Encoding::PlyAscii), order, u"")) == points);
  }
}

TEST(SavedText, BinaryDataSavedAsUtf16IsRefused) {
  for (const Encoding encoding : {Encoding::PcdBinary, Encoding::PlyLittle}) {
    EXPECT_THAT(refusal_of(utf16(encode(widen(cube()), encoding), std::endian::little)),
                HasSubstr("saved as UTF-16"));
  }
}

TEST(SavedText, NumbersAreReadInEverySpelling) {
  EXPECT_EQ(points_in(one_row("+1.5 -.5 2.")), (Points<double>{{1.5, -0.5, 2}}));
  EXPECT_EQ(points_in(one_row("1E+2 25e-002 007")), (Points<double>{{100, 0.25, 7}}));
  EXPECT_EQ(points_in(one_row("1e-60 1e60 -Inf")), (Points<double>{{0, INFINITY, -INFINITY}}));
  EXPECT_THAT(points_in(one_row("NaN -nan(ind) 1.#QNAN")).at(0), testing::Each(testing::IsNan()));
}

TEST(SavedText, Float32FieldsAreRoundedAsInABinaryFile) {
  EXPECT_EQ(points_in(one_row("0.1 0.99999999999 16777217")),
            (Points<double>{{0.1F, 1, 16777216}}));
}

TEST(SavedText, FaultyRowsAreRefusedWithTheirLine) {
  EXPECT_EQ(refusal_of(one_row("1.0 2.0")),
            "line 4 has fewer values than the header describes: '1.0 2.0'");
  EXPECT_THAT(refusal_of(one_row("1 2 3 4")), HasSubstr("line 4 has more values"));
  EXPECT_THAT(refusal_of(one_row("1,5 2,5 3,5")), HasSubstr("needs decimal points"));
  for (const char* row : {"1 2 3m", "1 2 0x10", "1 2 +-3", "1 2 \xff"}) {
    EXPECT_THAT(refusal_of(one_row(row)), HasSubstr("not a number"));
  }
}

TEST(SavedText, LineAboveTheLimitIsRefused) {
  EXPECT_THAT(refusal_of(one_row(std::string(17 << 20, '1'))),
              HasSubstr("line 4 is longer than the limit of 16 MiB"));
}

}  // namespace
}  // namespace cistern::test
