#include "points/io/write/picture.hpp"

#include <gmock/gmock.h>

#include "points/io/write/grids.hpp"
#include "points/io/write/height_ramp.hpp"

namespace cistern::test {
namespace {

constexpr io::Colour kLowest = {85, 52, 148};
constexpr io::Colour kHighest = {254, 230, 80};
constexpr io::Colour kLabel = {235, 235, 235};
constexpr io::Colour kAxisLabel = {130, 136, 150};
constexpr io::Colour kWallLine = {255, 90, 90};

/// A voxel whose mean lies on its floor, so that the ends of the ramp can be met exactly.
Voxel floor_voxel(const VoxelIndex& index, double leaf = 1.0) {
  Voxel voxel = level_voxel(index, leaf);
  voxel.mean[2] = index[2] * leaf;
  return voxel;
}

class GridPicture : public Picture {
 public:
  explicit GridPicture(const std::vector<Voxel>& voxels, double leaf = 1.0)
      : Picture(file_of(io::feed_of(voxels, leaf), GridFormat::Png)) {}

  io::Box on_map(io::Colour colour) const { return bounds(colour, footer()).value(); }
  bool footer_shows(std::string_view text) const { return shows(text, kLabel, footer(), height()); }

  /// The scale bar is the lowest thing in the colour of the labels.
  int bar_width() const {
    const io::Box ink = bounds(kLabel, height()).value();
    int pixels = 0;
    for (int x = 0; x < width(); ++x) pixels += at(x, ink.top + ink.height - 1) == kLabel ? 1 : 0;
    return pixels;
  }

  int footer() const { return bounds(kLabel, height()).value().top; }
};

TEST(WritePicture, NorthIsUpAndEastIsRightAtOneScale) {
  const GridPicture picture({floor_voxel({-3, -2, 0}), floor_voxel({7, 3, 10})});
  const io::Box low = picture.on_map(kLowest);
  const io::Box high = picture.on_map(kHighest);
  EXPECT_GE(low.width, 32);
  EXPECT_EQ(low.height, low.width);
  EXPECT_EQ(high.left - low.left, 10 * low.width);
  EXPECT_EQ(low.top - high.top, 5 * low.width);
  EXPECT_TRUE(picture.footer_shows("0 m") && picture.footer_shows("10 m"));
  EXPECT_FALSE(picture.footer_shows("wall"));
}

TEST(WritePicture, ScaleBarIsAsLongAsItsLabelSays) {
  struct Case {
    double leaf;
    std::int32_t west, east;
    double length;
    const char* label;
  };
  for (const auto& [leaf, west, east, length, label] :
       {Case{0.01, 0, 1, 0.02, "0.02 m"},
        {0.3, -100, 100, 10, "10 m"},
        {1, 500'000, 510'000, 2000, "2 km"},
        {1, io::GridExtent::kMin, io::GridExtent::kMax, 1e9, "1000000 km"}}) {
    SCOPED_TRACE(label);
    const GridPicture picture({floor_voxel({west, 0, 0}, leaf), floor_voxel({east, 0, 100}, leaf)},
                              leaf);
    const int apart = picture.on_map(kHighest).left - picture.on_map(kLowest).left;
    EXPECT_NEAR(picture.bar_width(), apart * length / (leaf * east - leaf * west), 1.0);
    EXPECT_TRUE(picture.footer_shows(label));
  }
}

TEST(WritePicture, CoordinatesAreLabelledAtTheirLines) {
  const auto [x, y, z] = kUtmIndex;
  const GridPicture picture({floor_voxel({x, y - 1, 0}), floor_voxel({x + 3, y + 1, 10})});
  const int line = picture.on_map(kLowest).top;
  EXPECT_TRUE(picture.shows("5400000", kAxisLabel, line - 8, line + 8));
  EXPECT_TRUE(picture.shows("500002", kAxisLabel, 0, picture.on_map(kHighest).top));
}

TEST(WritePicture, HighestVoxelColoursItsCellAndOutliersDoNotStretchTheRamp) {
  std::vector<Voxel> voxels = {floor_voxel({0, 0, -9000})};
  for (int x = 1; x < 99; ++x) {
    voxels.push_back(floor_voxel({x, 0, -50}));
    voxels.push_back(floor_voxel({x, 0, x < 40 ? 0 : x < 60 ? 5 : 10}));
  }
  voxels.push_back(floor_voxel({99, 0, 9000}));
  const GridPicture picture(voxels);
  const int cell = picture.on_map(kLowest).height;
  EXPECT_EQ(picture.on_map(kLowest).width, 40 * cell);
  EXPECT_EQ(picture.on_map({0, 170, 174}).width, 20 * cell);
  EXPECT_EQ(picture.on_map(kHighest).width, 40 * cell);
}

TEST(WritePicture, HigherIsLighter) {
  const io::HeightRamp ramp({0, 32}, 1);
  double last = 0;
  for (int z = 0; z <= 32; ++z) {
    const auto [red, green, blue] = ramp.colour(z);
    const double luminance = 0.2126 * red * red + 0.7152 * green * green + 0.0722 * blue * blue;
    EXPECT_GT(luminance, last) << z;
    last = luminance;
  }
}

TEST(WritePicture, WallShowsThroughTheCeiling) {
  Voxel wall = floor_voxel({0, 0, 0});
  wall.mean = {0.25, 0.5, 0.5};
  wall.covariance = {1e-3F, 0, 0, 1.0F / 12, 0, 1.0F / 12};
  const GridPicture picture({wall, floor_voxel({0, 0, 10}), floor_voxel({1, 0, 0})});
  const io::Box cell = picture.on_map(kHighest);
  const io::Box line = picture.on_map(kWallLine);
  EXPECT_LE(line.width, 4);
  EXPECT_NEAR(line.left, cell.left + cell.width / 4.0, 2);
  EXPECT_NEAR(line.height, cell.height, 4);
  EXPECT_TRUE(picture.footer_shows("wall"));
}

TEST(WritePicture, SizeIsBoundedForAnyExtent) {
  constexpr std::int32_t kMin = io::GridExtent::kMin;
  constexpr std::int32_t kMax = io::GridExtent::kMax;
  const GridPicture widest(
      {floor_voxel({kMin, kMin, kMin}, 1e6), floor_voxel({kMax, kMax, kMax}, 1e6)}, 1e6);
  EXPECT_LE(std::max(widest.width(), widest.height()), 2000);
  const GridPicture finest({floor_voxel({kMax, kMin, kMin}, 1e-6)}, 1e-6);
  EXPECT_LE(std::max(finest.width(), finest.height()), 2000);
  EXPECT_TRUE(finest.footer_shows("2e-06 m"));
}

TEST(WritePicture, EmptyGridSaysSo) { EXPECT_TRUE(GridPicture({}).footer_shows("no voxels")); }

}  // namespace
}  // namespace cistern::test
