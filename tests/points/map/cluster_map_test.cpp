#include "cistern/points/cluster_map.hpp"

#include <cstdlib>
#include <sstream>

#include "cluster/job.hpp"
#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

using ProcessesMapping = WithMpiOnEveryBackend;

CISTERN_ON_EVERY_BACKEND(ProcessesMapping);

TEST_P(ProcessesMapping, ShareFilesAndVoxels) {
  const TempFolder folder;
  // Two files cover the whole map, so their readers must pass voxels on before they end.
  folder.write("tiles/a.pcd", encode(widen(lattice(0, 200'000, 0.25F)), Encoding::PcdBinary));
  folder.write("tiles/b.ply", encode(widen(lattice(0, 200'000, 0.75F)), Encoding::PlyLittle));
  folder.write("tiles/c.pcd", encode(widen(scene(5000, 1)), Encoding::PcdAscii));
  folder.write("tiles/d.pcd", encode(widen(cube()), Encoding::PcdCompressed));
  folder.write("bad.pcd", "FIELDS x y z\nPOINTS 2\nDATA ascii\n1 2 3\n4 five 6\n");
  VoxelMapBuilder builder(Device::cpu());
  builder.add(as_points(scene(5000, 2)), inline_stream());
  builder.finish().write(folder / "old.cgrid");
  setenv("CISTERN_TEST_TILES", folder.path().c_str(), 1);
  expect_passes({.hosts = "aab", .tests = on_backend("RanksMapping")});
}

class RanksMapping : public MapTest {
 protected:
  const Cluster world = Cluster::world();
  const std::filesystem::path folder = std::getenv("CISTERN_TEST_TILES");
};

CISTERN_IN_JOB(RanksMapping, DeviceKind::Cpu, DeviceKind::Cuda);

TEST_P(RanksMapping, WriteTheBytesOfOneProcess) {
  const std::array inputs = {folder / "tiles", folder / "old.cgrid"};
  MapProgress last;
  const ClusterMap shared(world, inputs, device(), {.min_points = 2},
                          [&](const MapProgress& now) { last = now; });
  EXPECT_EQ(last.points, 405'008U);
  EXPECT_NEAR(static_cast<double>(shared.held_voxels()),
              static_cast<double>(shared.summary().occupied) / 3, 2000);
  const std::array names = {"a.cgrid", "a.ply", "a.png"};
  for (const char* name : names) shared.write(folder / name);
  if (world.rank() != 0) return;

  VoxelMapBuilder builder(Device::cpu(), {.min_points = 2});
  builder.add_files(inputs);
  const VoxelMap alone = builder.finish();
  EXPECT_EQ(shared.summary(), alone.summary());
  const TempFolder own;
  for (const char* name : names) {
    alone.write(own / name);
    EXPECT_TRUE(content_of(own / name) == content_of(folder / name)) << name;
  }
}

TEST_P(RanksMapping, FailTogetherAndGoOn) {
  const std::array inputs = {folder / "tiles/c.pcd", folder / "bad.pcd"};
  EXPECT_THAT([&] { ClusterMap(world, inputs, device()); }, throws<Error>("bad.pcd: line 5"));
  EXPECT_THAT([&] { ClusterMap(world, std::span(inputs).first(1 + world.rank() / 2), device()); },
              throws<InvalidArgument>("rank 2 has other files"));

  const ClusterMap map(world, std::span(inputs).first(1), device());
  EXPECT_THAT([&] { map.write(folder / "no folder" / "a.csv"); }, throws<Error>("cannot write"));
  std::ostringstream csv;
  map.write_csv(csv);
  if (world.rank() == 0) {
    EXPECT_EQ(parse_csv(csv.str()).size(), map.summary().voxels);
  }
}

}  // namespace
}  // namespace cistern::test
