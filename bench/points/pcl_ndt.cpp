#include "points/pcl_ndt.hpp"

#include <pcl/console/print.h>
#include <pcl/point_types.h>
#include <pcl/registration/ndt.h>

#include <memory>

namespace cistern::bench {
namespace {

using Cloud = pcl::PointCloud<pcl::PointXYZ>;

auto to_cloud(const Points& points) {
  auto cloud = std::make_shared<Cloud>();
  for (const auto& [x, y, z] : points) cloud->push_back({x, y, z});
  return cloud;
}

}  // namespace

std::function<Pose()> pcl_ndt(const Points& map, const Points& scan, double leaf) {
  pcl::console::setVerbosityLevel(pcl::console::L_ERROR);
  const auto ndt =
      std::make_shared<pcl::NormalDistributionsTransform<pcl::PointXYZ, pcl::PointXYZ>>();
  ndt->setResolution(static_cast<float>(leaf));
  // PCL compares this with the square of a step. At its tutorial's 0.01 it stops 40 cm short.
  ndt->setTransformationEpsilon(1e-3);
  ndt->setInputTarget(to_cloud(map));
  ndt->setInputSource(to_cloud(scan));
  return [ndt, moved = Cloud()]() mutable {
    ndt->align(moved);
    Pose pose;
    Eigen::Map<Eigen::Matrix<double, 4, 4, Eigen::RowMajor>>(pose.matrix.data()) =
        ndt->getFinalTransformation().cast<double>();
    return pose;
  };
}

}  // namespace cistern::bench
