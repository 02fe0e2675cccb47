#include <gmock/gmock.h>

#include <cmath>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

void expect_two_points(std::initializer_list<std::string> files) {
  const Points<double> points = {{500000.125, -2.5, 3}, {4, 5400000.1, 0.75}};
  for (const std::string& file : files) {
    SCOPED_TRACE(file);
    for (const char* name : {"a.csv", "stdin"}) EXPECT_EQ(points_in(file, name), points);
  }
}

/// The rows of those points, each between `before` and `after`.
std::string two_rows(const std::string& separator, const std::string& before = "",
                     const std::string& after = "") {
  const std::string rows = replaced("{500000.125_-2.5_3}\n{4_5400000.1_.75}\n", "_", separator);
  return replaced(replaced(rows, "{", before), "}", after);
}

void expect_refusals(std::initializer_list<std::pair<std::string, const char*>> faults) {
  for (const auto& [file, cause] : faults) {
    SCOPED_TRACE(file);
    EXPECT_THAT(refusal_of(file, "a.txt"), HasSubstr(cause));
  }
}

TEST(Delimited, AnyCommonSeparatorIsFound) {
  for (const char* separator : {" ", "   ", "\t", "\t\t", " \t", ",", ", ", ";", " ; ", "|"}) {
    expect_two_points({two_rows(separator), two_rows(separator, "  ", separator),
                       "x" + (separator + ("y" + (separator + ("z\n" + two_rows(separator)))))});
  }
}

TEST(Delimited, DecimalCommasAndQuotesAreRead) {
  expect_two_points({replaced(two_rows(";"), ".", ","), replaced(two_rows("\t"), ".", ","),
                     replaced(two_rows(" "), ".", ","), two_rows("\",\"", "\"", "\""),
                     replaced(two_rows("\",\"", "\"", "\""), ".", ","),
                     two_rows(",", "", ",\"a \"\"big\"\", old; tree\"")});
}

TEST(Delimited, GroupedThousandsAreReadBesideADecimalMark) {
  expect_two_points({"\"500,000.125\",-2.5,3\n4,\"5,400,000.1\",0.75\n",
                     "500.000,125;-2,5;3\n4;5.400.000,1;0,75\n",
                     "500'000.125;\u22122.5;3\n4;5\u00A0400\u202F000.1;0.75\n"});
}

TEST(Delimited, HeadersAreReadInManySpellings) {
  for (const std::string header :
       {"x,y,z", "X,Y,Z", "//X,Y,Z", "# x y z", "% X Y Z", "# Columns: x, y, z",
        "X [m],Y [m],Z [m]", "x (m) y (m) z (m)", "\"x\",\"y\",\"z\"", "Easting,Northing,Elevation",
        "pos_x,pos_y,pos_z", "Points:0,Points:1,Points:2", "x,y,z\nm,m,m", "x,y,z,,", "V1,V2,V3"}) {
    expect_two_points({header + "\n" + two_rows(",")});
  }
}

TEST(Delimited, HeaderPicksTheColumns) {
  expect_two_points({"Z;name;X;Y\n3;a b;500000.125;-2.5\n0.75;;4;5400000.1\n",
                     "# id N E H\n1 -2.5 500000.125 3\n2 5400000.1 4 0.75\n",
                     ",x,y,z\n" + two_rows(",", "7,"), "\tx\ty\tz\n" + two_rows("\t", "7\t"),
                     ",x,y,z\n" + two_rows(",", ","),
                     "elevation,normal_x,x,y,z\n" + two_rows(",", "9,9,"),
                     "x,y,z,note\n" + two_rows(",", "", ",a;4;5;6"),
                     "colour,x,y,z\n# 1,2,3,4\n" + two_rows(",", "#ff0000,"),
                     "time x y z\n" + two_rows(" ", "0.5 "), "Nr X Y Z\n" + two_rows(" ", "7 "),
                     "t,field.x,field.y,field.z\n" + two_rows(",", "0.5,"),
                     "Y1,X1,Z1\n-2.5,500000.125,3\n5400000.1,4,0.75\n",
                     "pz py px\n3 -2.5 500000.125\n0.75 5400000.1 4\n",
                     "Norte;Este;Cota\n-2.5;500000.125;3\n5400000.1;4;0.75\n",
                     "X Y Z Scalar field\n" + two_rows(" ", "", " 9"),
                     "# Coordinates are x y z\n" + two_rows(" ", "", " 8 9"),
                     "| x | y | z |\n|---|---|---|\n" + two_rows(" | ", "| ", " |")});
}

TEST(Delimited, TitlesCommentsAndBlankRowsArePassed) {
  expect_two_points({"Scan of yard 12\nExported 2024-01-05 12:30\n\n" + two_rows(" "),
                     "Version 2 of the yard;;\n;;\nOrigin: 1 2 3\nx;y;z\n" + two_rows(";") + ";;\n",
                     "Scan of the yard\n" + two_rows(" ", "", " 9"), "sep=;\n" + two_rows(";"),
                     "\xE8\xA1\x97\xE9\x81\x93\n" + two_rows(",", "", "\n# 1,2,3\n \n// note")});
}

TEST(Delimited, EncodingsAndLineEndsAreRead) {
  const std::string text = "x,y,z\n" + two_rows(",");
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  expect_two_points({"\xEF\xBB\xBF" + text, wide, replaced(text, "\n", "\r\n"),
                     replaced(text, "\n", "\r"), text.substr(0, text.size() - 1), text + '\x1a'});
}

TEST(Delimited, CountLinesOfPtsAreChecked) {
  expect_two_points({"2\n" + two_rows(" ", "", " -900 1 2 3"), two_rows(" ", "1\n")});
  expect_refusals({{"3\n" + two_rows(" "), "claims 3 points, but it has 2"},
                   {"1\n" + two_rows(" "), "claims 1 points, but it has 2"}});
}

TEST(Delimited, SmallestFilesAreRead) {
  EXPECT_EQ(points_in("1,2,3"), (Points<double>{{1, 2, 3}}));
  EXPECT_THAT(points_in("x,y,z\n"), testing::IsEmpty());
  EXPECT_THAT(points_in("nan NaN -nan\n").at(0), testing::Each(testing::IsNan()));
}

TEST(Delimited, BadRowsAreRefusedWithTheirLine) {
  const std::string start = "x,y,z\n1.5,2,3\n\n";
  expect_refusals({{start + "1,2\n", "line 4 ('1,2') has 2 values, but the header has 3"},
                   {start + "1,5,2,3\n", "line 4 ('1,5,2,3') has 4 values"},
                   {start + "1,,3\n", "has '' for y"},
                   {start + "1,2,3m\n", "has '3m' for z"},
                   {start + "#N/A,2,3\n", "has '#N/A' for x"},
                   {start + "\"1,2,3\n", "leaves a quote open"},
                   {start + start, "line 4 ('x,y,z')"},
                   {"1 2 3 4\n1 2 3\n", "line 2 ('1 2 3') has 3 values, but the first row has 4"},
                   {"Title\n1 2 3\r4 5 6\r", "one kind of line break"}});
}

TEST(Delimited, DamagedFirstRowIsNoTitle) {
  for (const std::string row : {"1.5 2.5", "1.5 abc 3.5", "abc 2.5 3.5", "1.5x 2.5y 3.5z", "1.5",
                                "1.5 two three", "#REF! 2 3", "1.5,,3.5"}) {
    expect_refusals({{row + "\n" + two_rows(" "), "line 1"},
                     {"x y z\n" + row + "\n" + two_rows(" "), "line 2"}});
  }
}

TEST(Delimited, WhatCanBeReadInTwoWaysIsRefused) {
  expect_refusals({{"1,5,2,25,3,75\n-4,5,5,5,6,5\n", "fewer with decimal commas"},
                   {"x,y,z\n1,5,2,25,3,75\n", "has 6 values, but the header has 3"},
                   {"1,234;5,678;12\n", "decimals or thousands"},
                   {"1.234;5.678;12,5\n", "mixes decimal points and commas"},
                   {"x;y;z\n1.23,5;2;3\n", "has '1.23,5' for x"},
                   {"1,234.5;1,234;0\n", "mixes decimal points and commas"},
                   {"# t px py pz\n0.5 1 2 3\n", "does not name x, y and z"},
                   {"1 .5 .5 .5\n2 .5 .5 .5\n3 .5 .5 .5\n", "the number of its point"},
                   {"500 000,25 5 400 000,5 3\n", "spaces within its numbers"},
                   {"id,x,y,z\n1,1,2,3\n#2,4,5,6\n", "a label or a comment"},
                   {"id,x,y,z\n#1,1,2,3\n2,4,5,6\n", "a label or a comment"},
                   {"# Exported x y z\n0.5 1 2 3\n", "may be a title"},
                   {"Coordinates X Y Z in metres\n0.5 1 2 3 4 5\n", "may be a title"},
                   {"north,b,c\n0.5,1,2\n", "does not name x, y and z"},
                   {"ix,iy,iz,count,mx,my,mz\n0,0,0,9,.5,.5,.5\n", "store a .cgrid"},
                   {"ncols 3\nnrows 1\n1 2 3\n", "an Esri raster"},
                   {"0,1,2\n0.5,0.5,0.5\n", "the numbers of the columns"},
                   {replaced(std::string(40, '_'), "_", "0.5 "), "one point, or many"},
                   {"x,y,intensity\n1,2,3\n", "does not name x, y and z"},
                   {"lat,lon,alt\n1,2,3\n", "does not name x, y and z"},
                   {"Breite;Laenge;Hoehe\n1;2;3\n", "does not name x, y and z"},
                   {"stamp px py pz\n0.5 1 2 3\n", "does not name x, y and z"},
                   {"x,y,z,X\n1,2,3,4\n", "once each"},
                   {"x y z\n\"1\" 1.5 2.5 3.5\n", "has 4 values, but the header has 3"},
                   {"Dear reader,\nthis is a letter.\n", "no row that starts with three numbers"}});
}

}  // namespace
}  // namespace cistern::test
