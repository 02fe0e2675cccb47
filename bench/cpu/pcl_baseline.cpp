#include <pcl/console/print.h>
#include <pcl/filters/voxel_grid_covariance.h>
#include <pcl/point_types.h>

#include <memory>

#include "cpu/baseline.hpp"

namespace cistern::bench {
namespace {

using Filter = pcl::VoxelGridCovariance<pcl::PointXYZ>;

auto to_pcl(const Points& points) {
  auto cloud = std::make_shared<pcl::PointCloud<pcl::PointXYZ>>();
  for (const auto& [x, y, z] : points) cloud->push_back({x, y, z});
  cloud->is_dense = true;  // Spares PCL the test for points that are not finite.
  return cloud;
}

bool agrees(Filter& filter, const Voxel& voxel) {
  Eigen::Vector3f centre = Eigen::Vector3i(voxel.index.data()).cast<float>().array() + 0.5F;
  const Filter::Leaf* leaf = filter.getLeaf(centre);
  if (leaf == nullptr || leaf->getPointCount() != static_cast<int>(voxel.count)) return false;
  const auto [xx, xy, xz, yy, yz, zz] = voxel.covariance;
  const Eigen::Matrix3d covariance{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
  return (leaf->getMean() - Eigen::Vector3d(voxel.mean.data())).norm() < 1e-5 &&
         (leaf->getCov() - covariance).norm() < 1e-5;
}

void require_same_grid(Filter& filter, const HostGrid& expected) {
  const GridSummary& summary = expected.summary();
  if (filter.getLeaves().size() != summary.occupied ||
      filter.getCentroids()->size() != summary.occupied - summary.sparse) {
    throw Error("PCL and Cistern count different voxels, so their times do not compare");
  }
  for (const Voxel& voxel : expected.voxels()) {
    if (!agrees(filter, voxel)) {
      throw Error("PCL and Cistern differ in voxel (", voxel.index[0], ", ", voxel.index[1], ", ",
                  voxel.index[2], "), so their times do not compare");
    }
  }
}

}  // namespace

std::function<void()> pcl_baseline(const Points& points, const HostGrid& expected) {
  // A warning about coinciding points would be part of every timed run.
  pcl::console::setVerbosityLevel(pcl::console::L_ERROR);
  const auto filter = std::make_shared<Filter>();
  filter->setInputCloud(to_pcl(points));
  filter->setLeafSize(1.0F, 1.0F, 1.0F);
  filter->setDownsampleAllData(false);
  auto run = [filter] { filter->filter(/*searchable=*/false); };
  run();
  require_same_grid(*filter, expected);
  return run;
}

}  // namespace cistern::bench
