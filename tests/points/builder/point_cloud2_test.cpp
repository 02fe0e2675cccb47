#include "cistern/points/point_cloud2.hpp"

#include <cmath>
#include <cstring>

#include "cistern/core/counters.hpp"
#include "cistern/points/voxel_map_builder.hpp"
#include "points/builder/fixture.hpp"

namespace cistern::test {
namespace {

enum Datatype : std::uint8_t { Int8 = 1, UInt8, Int16, UInt16, Int32, UInt32, Float32, Float64 };

/// The members of `sensor_msgs::PointCloud2`.
struct RosMessage {
  struct Field {
    std::string name;
    std::uint32_t offset;
    std::uint8_t datatype;
    std::uint32_t count = 1;
  };

  std::uint32_t height;
  std::uint32_t width;
  std::vector<Field> fields;
  bool is_bigendian;
  std::uint32_t point_step;
  std::uint32_t row_step;
  std::vector<std::uint8_t> data;
};

/// Returns what was stored.
double store(double value, std::uint8_t datatype, bool big, std::uint8_t* to) {
  const auto as = [&](auto stored) {
    std::memcpy(to, &stored, sizeof stored);
    if (big) std::reverse(to, to + sizeof stored);
    return static_cast<double>(stored);
  };
  switch (datatype) {
    case Int8: return as(static_cast<std::int8_t>(value));
    case UInt8: return as(static_cast<std::uint8_t>(value + 150));
    case Int16: return as(static_cast<std::int16_t>(value - 300));
    case UInt16: return as(static_cast<std::uint16_t>(value + 40'000));
    case Int32: return as(static_cast<std::int32_t>(value - 1e8));
    case UInt32: return as(static_cast<std::uint32_t>(value + 3e9));
    case Float32: return as(static_cast<float>(value));
    default: return as(value);
  }
}

/// Fills the message's data, and returns its points.
Points<double> fill_message(RosMessage& message) {
  Points<double> points = widen(scene(std::size_t{message.width} * message.height, 3));
  message.data.assign(std::size_t{message.row_step} * message.height, 0xFF);
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::uint8_t* record =
        &message
             .data[i / message.width * message.row_step + i % message.width * message.point_step];
    for (const RosMessage::Field& field : message.fields) {
      if (field.name.size() > 1) continue;
      double& value = points[i][field.name[0] - 'x'];
      value = store(value, field.datatype, message.is_bigendian, record + field.offset);
    }
  }
  return points;
}

RosMessage message_of(std::array<std::uint8_t, 3> types, bool big, std::uint32_t step,
                      std::uint32_t padding, std::uint32_t height = 37) {
  return {height,
          1001,
          {{"z", 16, types[2]}, {"intensity", 24, UInt8}, {"x", 0, types[0]}, {"y", 8, types[1]}},
          big,
          step,
          1001 * step + padding};
}

class PointCloud2 : public BuilderTest {
 protected:
  HostGrid grid_of(const PointView& points) {
    VoxelGrid grid;
    VoxelGridBuilder(pool(), {.leaf = 4}).build(points, grid, stream());
    return grid.download(stream());
  }
};

CISTERN_ON_EVERY_BACKEND(PointCloud2);

TEST_P(PointCloud2, EveryLayoutGivesTheGridOfItsPoints) {
  for (RosMessage message : {message_of({Float32, Float32, Float32}, false, 32, 0),
                             message_of({Float32, Float32, Float32}, true, 26, 0),
                             message_of({Float32, Float32, Float32}, false, 32, 13),
                             message_of({Float64, Float64, Float64}, true, 32, 8),
                             message_of({Float64, Float32, Int16}, false, 27, 0),
                             message_of({Int8, UInt8, UInt16}, true, 25, 1),
                             message_of({Int32, UInt32, Int16}, true, 28, 0)}) {
    const HostGrid expected = voxelize(fill_message(message), {.leaf = 4});
    ASSERT_GT(expected.summary().voxels, 10U);
    EXPECT_TRUE(identical(grid_of(view_point_cloud2(message)), expected));

    const Buffer<std::uint8_t> resident = to_device(message.data);
    const Counters before = counters();
    EXPECT_TRUE(identical(grid_of(view_point_cloud2(message, resident.view().bytes())), expected));
    EXPECT_EQ((counters() - before).bytes_uploaded, 0U);

    VoxelMapBuilder map(device(), {.leaf = 4});
    map.add(view_point_cloud2(message), stream());
    EXPECT_TRUE(identical(map.finish().grid(), expected));
  }
}

TEST_P(PointCloud2, HugePaddedCloudIsUploadedInPieces) {
  RosMessage message = message_of({Float32, Float32, Float32}, false, 32, 5, 400);
  const HostGrid expected = voxelize(fill_message(message), {.leaf = 4});
  EXPECT_TRUE(identical(grid_of(view_point_cloud2(message)), expected));
}

TEST_P(PointCloud2, EmptyMessageHasNoPoints) {
  const RosMessage message{};
  EXPECT_EQ(grid_of(view_point_cloud2(message)).summary(), GridSummary());
}

TEST(PointCloud2Messages, ThatContradictThemselvesAreRefused) {
  const auto viewing = [](const auto& damage) {
    return [damage] {
      RosMessage message = message_of({Float32, Float32, Float64}, false, 32, 0, 2);
      fill_message(message);
      damage(message);
      view_point_cloud2(message);
    };
  };
  using M = RosMessage;
  EXPECT_THAT(viewing([](M& m) { m.fields[0].name = "h"; }),
              throws<InvalidArgument>("0 fields are named 'z'"));
  EXPECT_THAT(viewing([](M& m) { m.fields[0].datatype = 9; }),
              throws<InvalidArgument>("datatype 9"));
  EXPECT_THAT(viewing([](M& m) { m.fields[0].count = 3; }), throws<InvalidArgument>("count 3"));
  EXPECT_THAT(viewing([](M& m) { m.fields[0].offset = 25; }),
              throws<InvalidArgument>("past the point step"));
  EXPECT_THAT(viewing([](M& m) { m.fields[0].offset = 4; }), throws<InvalidArgument>("overlap"));
  EXPECT_THAT(viewing([](M& m) { m.row_step = 1001; }),
              throws<InvalidArgument>("row step is 1001"));
  EXPECT_THAT(viewing([](M& m) { m.data.pop_back(); }), throws<InvalidArgument>("reach past"));
}

}  // namespace
}  // namespace cistern::test
