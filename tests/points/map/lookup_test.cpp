#include <map>

#include "cistern/core/counters.hpp"
#include "cistern/core/recording.hpp"
#include "points/map/fixture.hpp"
#include "points/map/own_kernel.hpp"

namespace cistern::test {
namespace {

using Index3 = std::array<std::int32_t, 3>;

std::vector<Index3> steps_of(Neighbours neighbours) {
  if (neighbours == Neighbours::Own) return {{0, 0, 0}};
  if (neighbours == Neighbours::Faces) {
    return {{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
  }
  std::vector<Index3> steps;
  for (const int x : {-1, 0, 1}) {
    for (const int y : {-1, 0, 1}) steps.insert(steps.end(), {{x, y, -1}, {x, y, 0}, {x, y, 1}});
  }
  return steps;
}

class Lookup : public MapTest {
 protected:
  /// What a search of the resident voxels finds.
  std::vector<std::int32_t> expected(const Points<float>& points, Neighbours neighbours) {
    const auto voxels = to_host(grid.resident_voxels().slice(0, to_host(grid.resident_count())[0]));
    std::map<Index3, std::int32_t> places;
    for (const Voxel& voxel : voxels)
      places.emplace(voxel.index, static_cast<std::int32_t>(places.size()));
    std::vector<std::int32_t> found;
    for (const auto& point : points) {
      for (Index3 index : steps_of(neighbours)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          index[axis] +=
              static_cast<std::int32_t>(std::floor(point[axis] * (1.0 / grid.options().leaf)));
        }
        found.push_back(places.contains(index) ? places.at(index) : -1);
      }
    }
    return found;
  }

  template <class Real>
  std::vector<std::int32_t> look_up(const Points<Real>& points, Neighbours neighbours) {
    const auto resident = to_device(points);
    auto found = pool().template allocate<std::int32_t>(
        points.size() * static_cast<int>(neighbours), stream());
    grid.lookup(as_points(resident.view()), neighbours, found, stream());
    return to_host(found);
  }

  template <class Real>
  void build(const Points<Real>& points, const VoxelGridOptions& options = {}) {
    VoxelGridBuilder(pool(), options).build(as_points(points), grid, stream());
    stream().wait();
  }

  VoxelGrid grid;
};

CISTERN_ON_EVERY_BACKEND(Lookup);

TEST_P(Lookup, FindsEachNeighbourOfTheLatestBuild) {
  const Points<float> queries = scene(3000, 1, 8);
  for (const double leaf : {1.0, 0.7}) {
    build(scene(30'000, 1, 8), {.leaf = leaf});
    for (const Neighbours neighbours : {Neighbours::Own, Neighbours::Faces, Neighbours::All}) {
      const std::vector<std::int32_t> found = look_up(queries, neighbours);
      EXPECT_TRUE(found == expected(queries, neighbours));
      EXPECT_GT(std::ranges::count_if(found, [](int place) { return place >= 0; }), 1000);
    }
  }
  grid = map_of(scene(9000, 2, 8)).upload(pool(), stream());
  EXPECT_TRUE(look_up(queries, Neighbours::Faces) == expected(queries, Neighbours::Faces));
}

TEST_P(Lookup, FindsNothingInAnEmptyGridOrAroundTheEndsOfTheIndex) {
  build(Points<float>());
  EXPECT_THAT(look_up(cube(), Neighbours::All), testing::Each(-1));
  EXPECT_THAT(look_up(Points<float>(), Neighbours::All), testing::IsEmpty());
  build(widen(cube(), {-0x1p31, 0, 0}));
  EXPECT_THAT(look_up(Points<double>{{0x1p31 - 1, 0, 0}, {-0x1p31 - 1, 0, 0}, {NAN, 0, 0}},
                      Neighbours::All),
              testing::Each(-1));
  EXPECT_THAT(look_up(Points<double>{{-0x1p31 + 1, 0, 0}}, Neighbours::Faces),
              testing::ElementsAre(-1, 0, -1, -1, -1, -1, -1));
}

TEST_P(Lookup, FollowsTheConventionAndServesYourOwnKernel) {
  Points<float> points = cube();
  for (auto& point : points)
    point = {0.7F, point[1] / 10, point[2] / 10};  // Index 7 only in float32.
  build(points, {.leaf = 0.1, .convention = Convention::Pcl});
  points.push_back({0.65F, 0.05F, 0.05F});
  const auto resident = to_device(points);
  auto counts = pool().allocate<std::uint32_t>(9, stream());
  const CountAround work = {grid.view(stream()), resident.data(), counts.data()};
  if (on_gpu()) {
    launch(work, 9, stream());
  } else {
    for (std::uint32_t i = 0; i < 9; ++i) stream().submit([work, i] { work(i); });
  }
  EXPECT_THAT(to_host(counts), testing::ElementsAre(8, 8, 8, 8, 8, 8, 8, 8, 0));
}

TEST_P(Lookup, IsRecordedWithItsBuildAndCostsNothingWarm) {
  auto points = to_device(scene(5000, 1, 6));
  auto found = pool().allocate<std::int32_t>(5000, stream());
  VoxelGridBuilder builder(pool());
  const auto find = [&] {
    grid.lookup(as_points(points.view()), Neighbours::Own, found, stream());
  };
  builder.build(as_points(points.view()), grid, stream());
  EXPECT_THAT([&] { return record(stream(), find); }, throws<InvalidState>("cannot allocate"));
  find();
  const Recording alone = record(stream(), find);
  const Recording both = record(stream(), [&] {
    builder.build(as_points(points.view()), grid, stream());
    find();
  });

  const Points<float> next = scene(5000, 2, 6);
  copy(host_view(next), points.view(), stream());
  stream().wait();
  const Counters before = counters();
  both.replay(stream());
  find();
  const Counters cost = counters() - before;
  EXPECT_EQ(cost.driver_allocations + cost.host_waits + cost.bytes_downloaded, 0U);
  both.replay(stream());
  EXPECT_TRUE(to_host(found) == expected(next, Neighbours::Own));

  build(scene(4000, 3, 6));
  alone.replay(stream());
  EXPECT_TRUE(to_host(found) == expected(next, Neighbours::Own));
  build(scene(50'000, 3, 6));
  EXPECT_THAT([&] { alone.replay(stream()); }, throws<InvalidState>("record it again"));
}

TEST_P(Lookup, RefusesWhatDoesNotFit) {
  EXPECT_THAT([&] { look_up(cube(), Neighbours::Own); }, throws<InvalidState>("not built yet"));
  build(cube());
  const auto points = to_device(cube());
  auto found = pool().allocate<std::int32_t>(8, stream());
  EXPECT_THAT([&] { grid.lookup(as_points(points.view()), Neighbours::Faces, found, stream()); },
              throws<InvalidArgument>("need 56 results"));
}

}  // namespace
}  // namespace cistern::test
