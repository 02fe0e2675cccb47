#include <sys/stat.h>

#include <future>

#include "cistern/core/counters.hpp"
#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

using ReadPointsFor = EveryBackend;
CISTERN_ON_EVERY_BACKEND(ReadPointsFor);

TEST_P(ReadPointsFor, StagingMemoryIsAllocatedOnceAndFilledInPlace) {
  const TempFolder folder;
  const auto path = folder.write("scan", encode(widen(cube()), Encoding::PlyLittle));
  const Counters before = counters();
  const PointCloud cloud = read_points(path, Location::staging_for(device()));
  EXPECT_EQ((counters() - before).driver_allocations, 1U);
  EXPECT_EQ(cloud.view().location(), Location::staging_for(device()));
  EXPECT_EQ(points_of(cloud), widen(cube()));
  if (on_gpu()) {
    EXPECT_THAT([&] { read_points(path, device()); },
                throws<InvalidArgument>("pinned host memory"));
  }
}

TEST(ReadPoints, PipeIsReadLikeAFile) {
  const Points<double> points = widen(scene(30'000, 1));
  const TempFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe.bin").c_str(), 0600), 0);
  for (const std::string& file : {encode(points, Encoding::PcdAscii),
                                  encode(points, Encoding::PcdCompressed), encode_raw(points, 4)}) {
    const auto writer = std::async(std::launch::async, [&] { folder.write("pipe.bin", file); });
    EXPECT_TRUE(points_of(read_points(folder / "pipe.bin")) == points);
  }
}

TEST(ReadPoints, WhatCannotBeReadIsNamed) {
  const TempFolder folder;
  EXPECT_THAT([&] { read_points(folder / "gone.pcd"); },
              throws<IoError>("gone.pcd: cannot read: No such file"));
  EXPECT_THAT([&] { read_points(folder.path()); }, throws<FormatError>("has no point files"));
}

TEST(ReadPoints, EndlessInputIsRefusedAtItsStart) {
  EXPECT_THAT([] { read_points("/dev/zero"); }, throws<FormatError>("not a PCD or PLY header"));
}

TEST(ReadPoints, ForeignFilesAreRefusedUnderAnyName) {
  const auto padded = [](std::string start) { return start.append(80 - start.size(), '\0'); };
  for (const char* name : {"a.pcd", "a.ply", "a.bin", "a.pcd.bin"}) {
    EXPECT_EQ(refusal_of("", name), "the file is empty");
    EXPECT_THAT(refusal_of(padded("LASF"), name), HasSubstr("LAS or LAZ"));
    EXPECT_THAT(refusal_of(padded("\x93NUMPY"), name), HasSubstr("NumPy"));
    EXPECT_THAT(refusal_of(padded("\x1f\x8b\x08"), name), HasSubstr("gzip; unpack it"));
    EXPECT_THAT(refusal_of("version https://git-lfs.github.com/spec/v1\n", name),
                HasSubstr("git lfs pull"));
    EXPECT_THAT(refusal_of("<!DOCTYPE html>\n<title>404 Not Found</title>\n", name),
                HasSubstr("starts '<!DOCTYPE html>\\x0a'"));
  }
}

}  // namespace
}  // namespace cistern::test
