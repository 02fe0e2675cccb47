#include <cstdlib>
#include <iterator>
#include <sstream>

#include "points/io/files.hpp"
#include "points/io/write/grids.hpp"
#include "points/io/write/picture.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

// Open3D's two readers share no code. Debian installs it for its own Python only.
constexpr std::string_view kOpen3dScript = R"(
import sys, numpy, open3d
for name in sys.argv[1:]:
    old, new = open3d.io.read_point_cloud(name), open3d.t.io.read_point_cloud(name).point
    numpy.savetxt(name + ".old", numpy.hstack([old.points, old.normals]))
    fields = ["positions", "normals", "curvature", "count"]
    numpy.savetxt(name + ".new", numpy.hstack([new[field].numpy() for field in fields]))
numpy.asarray(open3d.io.read_image("near.png")).tofile("near.rgb")
)";

class OtherReaders : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string extension : {".pcd", ".ply"}) {
      write_grid(near, 1.0, folder / ("near" + extension));
      write_grid(far, 1.0, folder / ("far" + extension));
    }
  }

  /// Whether a shell command succeeds in the folder. What it prints is left in `log`.
  bool run(const std::string& command) {
    const std::string line = "cd '" + folder.path().string() + "' && (" + command + ") >log 2>&1";
    const bool succeeded = std::system(line.c_str()) == 0;
    log = content_of(folder / "log");
    return succeeded;
  }

  /// `text` must have the first `columns` of x, y, z, normal, curvature and count for each voxel.
  static void expect_rows(const std::string& text, const std::vector<Voxel>& voxels, int columns) {
    std::vector<double> expected;
    for (const Voxel& voxel : voxels) {
      const auto [x, y, z] = voxel.mean;
      const std::array row = {x, y, z, 0.0, 0.6, 0.8, 0.025, static_cast<double>(voxel.count)};
      expected.insert(expected.end(), row.begin(), row.begin() + columns);
    }
    std::istringstream numbers(text);
    EXPECT_THAT(std::vector(std::istream_iterator<double>(numbers), {}),
                testing::Pointwise(testing::DoubleNear(1e-5), expected));
  }

  /// The rows of a PCD file, as PCL prints them.
  std::string rows_by_pcl(const std::string& name) {
    EXPECT_TRUE(run("pcl_convert_pcd_ascii_binary " + name + " text.pcd 0 17")) << log;
    const std::string text = content_of(folder / "text.pcd");
    constexpr std::string_view kLastLine = "DATA ascii\n";
    return text.substr(text.find(kLastLine) + kLastLine.size());
  }

  const TempFolder folder;
  const std::vector<Voxel> near = sloping_grid(3, {-20, 30, 1});
  const std::vector<Voxel> far = sloping_grid(3, kUtmIndex);
  std::string log;
};

class PclReads : public OtherReaders {
 protected:
  void SetUp() override {
    if (!run("command -v pcl_ply2pcd")) GTEST_SKIP() << "no PCL tools here; install pcl-tools";
    OtherReaders::SetUp();
  }
};

TEST_F(PclReads, EveryFieldNearTheOriginAndAtUtm) {
  expect_rows(rows_by_pcl("near.pcd"), near, 8);
  expect_rows(rows_by_pcl("far.pcd"), far, 8);
  ASSERT_TRUE(run("pcl_ply2pcd near.ply a.pcd && pcl_ply2pcd far.ply b.pcd")) << log;
  expect_rows(rows_by_pcl("a.pcd"), near, 8);
  expect_rows(rows_by_pcl("b.pcd"), far, 8);
}

// This tool passes the points through a cloud of pcl::PointNormal.
TEST_F(PclReads, PointNormalsNearTheOriginAndWarnsAtUtm) {
  ASSERT_TRUE(run("pcl_ply2pcd near.ply from_ply.pcd")) << log;
  for (const std::string name : {"near.pcd", "from_ply.pcd"}) {
    ASSERT_TRUE(run("pcl_transform_from_viewpoint " + name + " typed.pcd")) << log;
    EXPECT_THAT(log, testing::Not(testing::HasSubstr("Failed")));
    expect_rows(rows_by_pcl("typed.pcd"), near, 8);
  }
  run("pcl_transform_from_viewpoint far.pcd typed.pcd");
  // A PCL that converts float64 fields has nothing to warn of.
  if (points_of(read_points(folder / "typed.pcd")).at(0)[0] == 0) {
    EXPECT_THAT(log, testing::HasSubstr("Failed to find match for field 'x'"));
  }
}

TEST_F(PclReads, EmptyGrids) {
  write_grid({}, 1.0, folder / "empty.pcd");
  write_grid({}, 1.0, folder / "empty.ply");
  EXPECT_TRUE(run("pcl_pcd2ply empty.pcd a.ply && pcl_ply2pcd empty.ply a.pcd")) << log;
  EXPECT_THAT(log, testing::HasSubstr("x y z normal_x normal_y normal_z curvature count"));
}

using Open3dReads = OtherReaders;

TEST_F(Open3dReads, EveryFormatNearTheOriginAndAtUtm) {
  if (!run("/usr/bin/python3 -c 'import importlib.util as u; assert u.find_spec(\"open3d\")'")) {
    GTEST_SKIP() << "no Open3D here; install python3-open3d";
  }
  write_grid(near, 1.0, folder / "near.png");
  folder.write("read.py", kOpen3dScript);
  ASSERT_TRUE(run("/usr/bin/python3 read.py near.pcd near.ply far.pcd far.ply")) << log;
  EXPECT_THAT(log, testing::Not(testing::HasSubstr("Open3D WARNING")));
  for (const std::string name : {"near.pcd", "near.ply", "far.pcd", "far.ply"}) {
    SCOPED_TRACE(name);
    const std::vector<Voxel>& voxels = name.starts_with("near") ? near : far;
    expect_rows(content_of(folder / (name + ".old")), voxels, 6);
    expect_rows(content_of(folder / (name + ".new")), voxels, 8);
  }
  EXPECT_TRUE(content_of(folder / "near.rgb") == Picture(content_of(folder / "near.png")).rgb());
}

}  // namespace
}  // namespace cistern::test
