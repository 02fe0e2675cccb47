#include <cmath>
#include <random>

#include "points/io/files.hpp"
#include "points/io/write/grids.hpp"
#include "points/io/write/normal.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

using Direction = std::array<double, 3>;

Direction unit_cross(const Direction& a, const Direction& b) {
  Direction c = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  const double length = std::hypot(c[0], c[1], c[2]);
  for (double& term : c) term /= length;
  return c;
}

/// The normal of a voxel with these variances along the unit vector `first` and two others.
io::Normal normal_with(const Direction& first, const std::array<double, 3>& variances) {
  const Direction second = unit_cross(first, {0.3, -0.5, 0.7});
  const std::array axes = {first, second, unit_cross(first, second)};
  Voxel voxel{};
  float* term = voxel.covariance.data();
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = row; column < 3; ++column) {
      double sum = 0;
      for (std::size_t i = 0; i < 3; ++i) sum += variances[i] * axes[i][row] * axes[i][column];
      *term++ = static_cast<float>(sum);
    }
  }
  return io::normal_of(voxel);
}

auto points_along(const Direction& direction) {
  return testing::Pointwise(testing::DoubleNear(1e-4), direction);
}

TEST(VoxelNormal, OfAPlaneFacesUpOrElseEastOrElseNorth) {
  std::mt19937 random(1);
  std::normal_distribution<double> gauss;
  for (int round = 0; round < 1000; ++round) {
    Direction normal = unit_cross({gauss(random), gauss(random), gauss(random)},
                                  {gauss(random), gauss(random), gauss(random)});
    const double scale = std::pow(10.0, round % 31 - 20);
    const double middle = round % 2 == 0 ? 1.0 : 0.05;
    const io::Normal found = normal_with(normal, {0.01 * scale, middle * scale, scale});
    const std::size_t axis = std::abs(normal[2]) >= 0.5 ? 2 : std::abs(normal[0]) >= 0.5 ? 0 : 1;
    if (normal[axis] < 0) normal = {-normal[0], -normal[1], -normal[2]};
    ASSERT_THAT(found.direction, points_along(normal));
    ASSERT_NEAR(found.curvature, 0.01 / (1.01 + middle), 1e-6);
  }
}

TEST(VoxelNormal, OfALineIsTheOneNearestToUpOrElseEast) {
  constexpr std::array kLine = {1.0, 0.01, 0.01};
  EXPECT_THAT(normal_with({0.6, 0.8, 0}, kLine).direction, points_along({0, 0, 1}));
  EXPECT_THAT(normal_with({0, 0.8, 0.6}, kLine).direction, points_along({0, -0.6, 0.8}));
  EXPECT_THAT(normal_with({0, 0, 1}, kLine).direction, points_along({1, 0, 0}));
  EXPECT_THAT(normal_with({0.28, 0, 0.96}, kLine).direction, points_along({0.96, 0, -0.28}));
}

TEST(VoxelNormal, OfABallIsUp) {
  const io::Normal ball = normal_with({0.6, 0, 0.8}, {0.1, 0.1, 0.1});
  EXPECT_THAT(ball.direction, points_along({0, 0, 1}));
  EXPECT_NEAR(ball.curvature, 1.0 / 3, 1e-6);
  EXPECT_THAT(io::normal_of(Voxel{}).direction, points_along({0, 0, 1}));
  EXPECT_EQ(io::normal_of(Voxel{}).curvature, 0);
}

TEST(WriteMeans, Float32IsUsedAsFarAsItKeepsAPartIn128OfTheLeaf) {
  const TempFolder folder;
  constexpr double kLeaf = 0.3;
  for (const char* name : {"map.pcd", "map.ply"}) {
    for (const int index : {0, 131071, 131072, -131072, -131073, io::GridExtent::kMin}) {
      for (const VoxelIndex& at : {VoxelIndex{index, 0, 0}, {0, index, 0}, {0, 0, index}}) {
        const Voxel voxel = level_voxel(at, kLeaf);
        write_grid(std::array{voxel}, kLeaf, folder / name);
        const PointCloud cloud = read_points(folder / name);
        const bool near = index >= -131072 && index < 131072;
        EXPECT_EQ(cloud.dtype(), near ? DType::Float32 : DType::Float64);
        EXPECT_THAT(points_of(cloud).at(0),
                    testing::Pointwise(testing::DoubleNear(near ? kLeaf / 128 : 0), voxel.mean));
      }
    }
  }
}

TEST(WriteMeans, GridsOfAnySizeReadBack) {
  for (const GridFormat format : {GridFormat::Pcd, GridFormat::Ply}) {
    for (const int side : {0, 1, 90}) {
      const std::vector<Voxel> voxels = sloping_grid(side, kUtmIndex);
      Points<double> means;
      for (const Voxel& voxel : voxels) means.push_back(voxel.mean);
      EXPECT_TRUE(points_in(file_of(io::feed_of(voxels, 1.0), format)) == means);
    }
  }
}

TEST(WriteMeans, CountThatPlyCannotHoldIsRefused) {
  std::vector<Voxel> voxels = sloping_grid(1, kUtmIndex);
  voxels[0].count = 1U << 31;
  EXPECT_THAT([&] { file_of(io::feed_of(voxels, 1.0), GridFormat::Ply); },
              throws<InvalidArgument>("write PCD or CSV"));
  EXPECT_THAT(file_of(io::feed_of(voxels, 1.0), GridFormat::Pcd),
              testing::EndsWith(" 2147483648\n"));
}

}  // namespace
}  // namespace cistern::test
