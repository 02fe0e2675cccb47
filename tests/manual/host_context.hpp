#pragma once

// What the fragments in plain C++ assume. See context.hpp.

#include "cistern/channel/receiver.hpp"
#include "cistern/channel/sender.hpp"
#include "cistern/cluster/cluster.hpp"
#include "cistern/graph/call.hpp"
#include "cistern/graph/expression.hpp"
#include "cistern/graph/graph_context.hpp"
#include "cistern/interop/opengl.hpp"
#include "cistern/memory/arena.hpp"
#include "cistern/memory/handle_socket.hpp"
#include "cistern/memory/selection.hpp"
#include "cistern/memory/sharing.hpp"
#include "cistern/memory/timeline.hpp"
#include "cistern/partition/runner.hpp"
#include "cistern/points/detect_segments.hpp"
#include "cistern/points/io/read_points.hpp"
#include "cistern/points/morton_codes.hpp"
#include "cistern/points/segment_statistics.hpp"
#include "cistern/points/sort_pairs.hpp"

namespace manual {

using cistern::Expression, cistern::Port;

extern cistern::GraphContext graph;
extern cistern::VoxelGridBuilder builder;
extern cistern::VoxelGrid grid;
extern cistern::AnyView points;
extern decltype(cistern::read_points("", cistern::Location::host())) scan;

namespace blocks_md {
struct Point {
  float x, y, z;
};
extern cistern::BlockRef source, step, sink;
}  // namespace blocks_md

namespace channels_md {
extern cistern::Sender sender;
extern cistern::Buffer<float> latest;
extern std::size_t most_points;
}  // namespace channels_md

namespace cluster_md {
void process(const cistern::Frame& frame, cistern::StreamRef stream);
}

namespace graphs_md {
extern cistern::BlockRef block;
}

namespace kernels_md {
extern cistern::Buffer<float> buffer;
}

namespace okl_md {
extern cistern::Buffer<double> x, y;
}

namespace partition_md {
extern cistern::Runner runner;
extern cistern::PartitionedKernel kernel;
extern std::size_t size;
}  // namespace partition_md

namespace primitives_md {
extern std::size_t n, max_segments;
}

namespace runtime_md {
extern cistern::AnyView resident_points;
}

namespace voxel_grid_md {

/// As `pcl::PointCloud<pcl::PointXYZI>`.
struct Cloud {
  struct alignas(16) Point {
    float x, y, z, padding, intensity;
  };
  std::vector<Point> points;
};

/// As `sensor_msgs::msg::PointCloud2`.
struct Message {
  struct Field {
    std::string name;
    std::uint32_t offset, count;
    std::uint8_t datatype;
  };
  std::uint32_t height, width, point_step, row_step;
  bool is_bigendian;
  std::vector<Field> fields;
  std::vector<std::uint8_t> data;
};

extern std::vector<float> floats;
extern Cloud cloud;
extern Message message;
extern cistern::View<const std::byte> bytes_on_gpu;
extern std::size_t point_count;
extern cistern::View<const std::uint32_t> count;

}  // namespace voxel_grid_md

}  // namespace manual
