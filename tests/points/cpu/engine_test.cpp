#include <gmock/gmock.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <tuple>

#include "cistern/points/point_layout.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "points/cpu/plain_grid.hpp"
#include "support/backends.hpp"
#include "support/reference_grid.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

/// Runs with each set of vector instructions, on several counts of threads.
class CpuEngine : public testing::TestWithParam<std::tuple<std::string, int>> {
 protected:
  void SetUp() override {
    set_variable("CISTERN_CPU_VECTORS", std::get<0>(GetParam()));
    try {
      builder();
    } catch (const Unavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  void TearDown() override { set_variable("CISTERN_CPU_VECTORS", ""); }

  VoxelGridBuilder builder(VoxelGridOptions options = {}) const {
    options.threads = std::get<1>(GetParam());
    return VoxelGridBuilder(pool_, options);
  }

  template <class Input>
  HostGrid build(const Input& input, const VoxelGridOptions& options = {}) const {
    VoxelGrid grid;
    builder(options).build(input, grid, inline_stream());
    return grid.download(inline_stream());
  }

  testing::AssertionResult gives_plain_grid(const Points<double>& points,
                                            const VoxelGridOptions& options = {}) const {
    return identical(build(as_points(points), options), plain_grid(points, options));
  }

 private:
  Pool pool_{Location::host()};
};

INSTANTIATE_TEST_SUITE_P(, CpuEngine,
                         testing::Combine(testing::Values("portable", "avx2", "avx512"),
                                          testing::Values(1, 3)),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" +
                                  std::to_string(std::get<1>(test.param));
                         });

TEST_P(CpuEngine, GivesThePlainBytesInAnyOrder) {
  Points<float> points = scene(120'000, 1, 40.0);
  const VoxelGridOptions options = {.leaf = 0.3};
  const HostGrid expected = plain_grid(widen(points), options);
  ASSERT_GT(expected.summary().voxels, 4096U);
  EXPECT_TRUE(identical(build(as_points(points), options), expected));
  std::shuffle(points.begin(), points.end(), std::mt19937(2));
  EXPECT_TRUE(identical(build(as_points(points), options), expected));
}

TEST_P(CpuEngine, TakesEveryLengthOfTheLastBlock) {
  Points<float> points = scene(530, 3, 2.0);
  for (; !points.empty(); points.pop_back()) {
    ASSERT_TRUE(identical(build(as_points(points)), plain_grid(widen(points)))) << points.size();
  }
}

TEST_P(CpuEngine, SkipsExactlyThePointsWithoutAnIndex) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::vector<double> edges = {std::nan(""), kInfinity, -kInfinity,      0x1p31,
                                     0x1p31 - 0.5, -0x1p31,   -0x1p31 - 0.001, -0.0,
                                     -1e-300,      1e30};
  Points<double> points = widen(scene(5000, 4));
  for (std::size_t i = 0; i < 2000; i += 7) points[i][i % 3] = edges[i % edges.size()];
  std::fill_n(points.begin() + 3000, 600, std::array{0.0, std::nan(""), 0.0});
  EXPECT_TRUE(gives_plain_grid(points));
}

TEST_P(CpuEngine, ReadsCloudsOfAnyLayoutAsOne) {
  const Points<float> points = scene(100'000, 5);
  const PointLayout layout = {DType::Float32, 19, 13, 1, 6};
  constexpr std::size_t kRecords = 41'003;
  std::vector<std::byte> records(kRecords * layout.stride_bytes, std::byte{0xFF});
  for (std::size_t i = 0; i < kRecords; ++i) {
    std::byte* record = &records[i * layout.stride_bytes];
    std::memcpy(record + layout.x_offset_bytes, &points[i][0], sizeof(float));
    std::memcpy(record + layout.y_offset_bytes, &points[i][1], sizeof(float));
    std::memcpy(record + layout.z_offset_bytes, &points[i][2], sizeof(float));
  }
  const Points<float> one = {points[kRecords]};
  const Points<double> rest = widen({points.begin() + kRecords + 1, points.end()});
  const ElementType type = point_type(layout);
  const std::vector<AnyView> clouds = {AnyView(host_view(records), type), as_points(one),
                                       as_points(rest)};
  EXPECT_TRUE(identical(build(clouds), plain_grid(widen(points))));
}

/// Two points in each of `voxels` voxels, whose indices are multiples of `step` around zero.
Points<double> lattice(int voxels, double step) {
  Points<double> points;
  for (const double inside : {0.25, 0.5}) {
    for (int i = 0; i < voxels; ++i) {
      const std::array<int, 3> at = {i % 64 - 32, i / 64 % 64 - 32, i / 4096 - 32};
      points.push_back({at[0] * step + inside, at[1] * step, at[2] * step});
    }
  }
  return points;
}

TEST_P(CpuEngine, GrowsAndSortsOverAllThirtyTwoBits) {
  EXPECT_TRUE(gives_plain_grid(lattice(50'000, 0x1p26), {.min_points = 1}));
}

TEST_P(CpuEngine, AllowsExactlyMaxVoxels) {
  const Points<double> points = lattice(50'000, 1.0);
  EXPECT_EQ(build(as_points(points), {.max_voxels = 50'000}).summary().occupied, 50'000U);
  for (const std::size_t limit : {49'999, 1000, 1}) {
    EXPECT_THAT([&] { build(as_points(points), {.min_points = 1, .max_voxels = limit}); },
                throws<CapacityExceeded>("max_voxels = " + std::to_string(limit) + " "));
  }
}

TEST_P(CpuEngine, ReadsNothingThatAnEarlierBuildLeft) {
  VoxelGridBuilder reused = builder();
  VoxelGrid grid;
  for (const std::size_t count : {100'000, 300, 0, 70'000}) {
    const Points<float> points = scene(count, 7);
    reused.build(as_points(points), grid, inline_stream());
    EXPECT_TRUE(identical(grid.download(inline_stream()), plain_grid(widen(points)))) << count;
  }
}

TEST_P(CpuEngine, KeepsSumsExactInACrowdedCorner) {
  Points<double> points(100'000, {0.0, 1.0 - 1e-9, 0.0});
  points.back() = {0.5, 0.5, 0.5};
  EXPECT_TRUE(gives_plain_grid(points));
}

TEST(CpuEngineLimits, KeepsSumsExactPastSixtyFourBits) {
  Points<float> points(100'000, {0.0F, 0.9999999F, 0.0F});
  points.back() = {0.5F, 0.5F, 0.5F};
  const std::vector<AnyView> clouds(340, as_points(points));
  VoxelGrid grid;
  VoxelGridBuilder(Pool(Location::host()), {.max_voxels = 1}).build(clouds, grid, inline_stream());
  const HostGrid expected = plain_grid(widen(points), {}, clouds.size());
  ASSERT_EQ(expected.summary().voxels, 1U);
  EXPECT_TRUE(identical(grid.download(inline_stream()), expected));
}

TEST(CpuEngineLimits, GivesThePlainBytesOnAnyNumberOfThreads) {
  const Points<float> points = scene(50'000, 6);
  const std::vector<AnyView> clouds(22, as_points(points));  // Enough for the most workers.
  const HostGrid expected = plain_grid(widen(points), {}, clouds.size());
  VoxelGridBuilder builder(Pool(Location::host()), {.threads = 1024});
  VoxelGrid grid;
  const int levels = omp_get_max_active_levels();
  // With no active level, OpenMP gives one thread however many are asked for.
  for (const int allowed : {0, levels}) {
    omp_set_max_active_levels(allowed);
    builder.build(clouds, grid, inline_stream());
    EXPECT_TRUE(identical(grid.download(inline_stream()), expected)) << allowed;
  }
}

TEST(CpuEngineLimits, RefusesUnknownVectorInstructions) {
  set_variable("CISTERN_CPU_VECTORS", "mmx");
  EXPECT_THAT([] { VoxelGridBuilder builder{Pool(Location::host())}; },
              throws<Unavailable>("portable; name one of those"));
  set_variable("CISTERN_CPU_VECTORS", "");
}

}  // namespace
}  // namespace cistern::test
