// The four primitives in a row, as docs/primitives.md joins them.

#include <algorithm>
#include <cmath>

#include "cistern/core/counters.hpp"
#include "cistern/core/recording.hpp"
#include "cistern/points/detect_segments.hpp"
#include "cistern/points/morton_codes.hpp"
#include "cistern/points/segment_statistics.hpp"
#include "cistern/points/sort_pairs.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "points/primitives/fixture.hpp"
#include "support/gate.hpp"
#include "support/reference_grid.hpp"

namespace cistern::test {
namespace {

struct Stages {
  MortonCodesArgs morton;
  SortPairsArgs sort;
  DetectSegmentsArgs segments;
  SegmentStatisticsArgs statistics;

  void queue(StreamRef stream) const {
    morton_codes(morton, stream);
    sort_pairs(sort, stream);
    detect_segments(segments, stream);
    segment_statistics(statistics, stream);
  }
};

class PrimitiveChain : public PrimitiveTest {
 protected:
  Stages stages_for(const AnyView& points, const VoxelGridOptions& options = {}) {
    const std::size_t count = points.shape().extent(0);
    const View<std::byte> shared = scratch(std::max(
        {sort_pairs_scratch_bytes(device(), count), detect_segments_scratch_bytes(device(), count),
         segment_statistics_scratch_bytes(device(), count)}));
    const MortonCodesArgs morton = {points, output<std::uint64_t>(count),
                                    output<std::uint32_t>(count), options.leaf};
    const SortPairsArgs sort = {morton.codes, morton.indices, output<std::uint64_t>(count),
                                output<std::uint32_t>(count), shared};
    const DetectSegmentsArgs segments = {sort.sorted_keys, output<std::uint32_t>(count + 1),
                                         output<std::uint32_t>(1), shared};
    return {morton,
            sort,
            segments,
            {points, sort.sorted_values, segments.starts, segments.segment_count,
             output<Voxel>(count / 2), output<std::uint32_t>(1), shared, options}};
  }

  std::vector<Voxel> sorted_voxels(const Stages& stages) {
    const std::uint32_t count = to_host(stages.statistics.voxel_count)[0];
    std::vector<Voxel> voxels = to_host(stages.statistics.voxels.slice(0, count));
    std::ranges::sort(voxels, {}, &Voxel::index);
    return voxels;
  }

  void expect_grid_of(const Points<double>& points, const Stages& stages) {
    const VoxelGridOptions& options = stages.statistics.options;
    const ReferenceGrid expected = reference_grid(points, options);
    EXPECT_TRUE(matches(sorted_voxels(stages), expected.voxels, options.leaf));
    EXPECT_EQ(to_host(stages.segments.segment_count)[0], expected.summary.occupied);
  }
};
CISTERN_ON_EVERY_BACKEND(PrimitiveChain);

TEST_P(PrimitiveChain, GivesTheReferenceGrid) {
  Points<float> points = scene(20'000, 1);
  points[7][1] = std::nanf("");
  for (const VoxelGridOptions& options : {VoxelGridOptions{},
                                          {.leaf = 0.3, .min_points = 2},
                                          {.leaf = 50, .min_eigenvalue_ratio = 0.5}}) {
    const Stages stages = stages_for(as_points(input(points)), options);
    stages.queue(stream());
    expect_grid_of(widen(points), stages);
  }
}

TEST_P(PrimitiveChain, ServesAFarTileFromItsOriginWithFewKeyBits) {
  Points<double> points = widen(scene(10'000, 2), {5e5, 5e6, 0});
  points[0][0] = std::nan("");
  Stages stages = stages_for(as_points(input(points)));
  stages.morton.origin = {500'000 - 64, 5'000'000 - 64, -64};
  stages.sort.key_bits = 3 * 7 + 1;
  stages.queue(stream());
  expect_grid_of(points, stages);
}

TEST_P(PrimitiveChain, NoPointsGiveNoVoxels) {
  const Stages stages = stages_for(as_points(input(Points<float>{})));
  stages.queue(stream());
  expect_grid_of({}, stages);
}

TEST_P(PrimitiveChain, GivesTheBuildersBytes) {
  const AnyView points = as_points(input(scene(100'000, 3)));
  for (const double leaf : {0.1, 1.0, 100.0}) {
    const Stages stages = stages_for(points, {.leaf = leaf});
    stages.queue(stream());
    const std::vector<Voxel> voxels = sorted_voxels(stages);

    VoxelGrid grid;
    VoxelGridBuilder(pool(), {.leaf = leaf}).build(points, grid, stream());
    const HostGrid built = grid.download(stream());
    EXPECT_FALSE(voxels.empty());
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(voxels)), std::as_bytes(built.voxels())))
        << "leaf " << leaf;
  }
}

TEST_P(PrimitiveChain, OneRecordingServesScansOfAnySize) {
  const View<std::array<float, 3>> slot = input(Points<float>(10'000));
  const View<std::uint32_t> count = input_count(0);
  Stages stages = stages_for(as_points(slot));
  stages.morton.count = count;
  const Recording recording = record(stream(), [&] { stages.queue(stream()); });

  copy(input_count(10'001), count, stream());
  recording.replay(stream());
  expect_fault("the count is 10001");

  for (const std::uint32_t size : {10'000, 0, 777}) {
    const Points<float> points = scene(size, size);
    copy(input(points), slot.slice(0, size), stream());
    copy(input_count(size), count, stream());
    recording.replay(stream());
    expect_grid_of(widen(points), stages);
  }
}

TEST_P(PrimitiveChain, NeitherAllocatesNorWaitsNorTransfers) {
  const Stages stages = stages_for(as_points(input(scene(10'000, 4))));
  stages.queue(stream());
  stream().wait();

  const Gate gate(stream());
  const Counters before = counters();
  stages.queue(stream());
  EXPECT_EQ(counters() - before, Counters{});
  EXPECT_FALSE(stream().done());
}

}  // namespace
}  // namespace cistern::test
