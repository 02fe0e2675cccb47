#include "cistern/core/counters.hpp"
#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "support/backends.hpp"
#include "support/system.hpp"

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

TEST(ReadPoints, WhatCannotBeReadIsNamed) {
  const TempFolder folder;
  EXPECT_THAT([&] { read_points(folder / "gone.pcd"); },
              throws<IoError>("gone.pcd: cannot read: No such file"));
}

TEST(ReadPoints, EndlessInputIsRefusedAtItsStart) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  EXPECT_THAT([] { read_points("/dev/zero"); },
              throws<FormatError>("not text or a PCD, PLY or LAS"));
}

TEST(ReadPoints, ForeignFilesAreRefusedUnderAnyName) {
  const auto padded = [](std::string start) { return start.append(80 - start.size(), '\0'); };
  for (const char* name : {"a.pcd", "a.ply", "a.bin", "a.pcd.bin"}) {
    EXPECT_EQ(refusal_of("", name), "the file is empty");
    EXPECT_THAT(refusal_of(padded("ASTM-E57"), name), HasSubstr("E57"));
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
