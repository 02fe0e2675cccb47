#include "points/io/files.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "cistern/points/io/point_reader.hpp"

namespace cistern::test {
namespace {

namespace fs = std::filesystem;

template <class Numbers>
void read_numbers(std::istream& in, Numbers& numbers) {
  for (auto& number : numbers) in >> number;
}

template <class Real>
void append_widened(const AnyView& cloud, Points<double>& points) {
  const auto stored = cloud.bytes().reinterpret<const std::array<Real, 3>>();
  for (const auto& [x, y, z] : stored.span()) points.push_back({x, y, z});
}

/// Returns whether there were any.
bool append_points(const AnyView& cloud, Points<double>& points) {
  const bool narrow = cloud.type().dtype() == DType::Float32;
  (narrow ? append_widened<float> : append_widened<double>)(cloud, points);
  return !cloud.bytes().empty();
}

/// Shared, since making a folder for each small file would take most of the tests' time.
const TempFolder& scratch_folder() {
  static const TempFolder folder;
  return folder;
}

PointCloud read_new_file(std::string_view content, std::string_view name) {
  fs::remove(scratch_folder() / name);
  return read_points(scratch_folder().write(name, content));
}

}  // namespace

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  if (at == std::string::npos) throw InvalidArgument("replaced: the text has no '", from, "'");
  for (; at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Points<double> points_of(const PointCloud& cloud) {
  Points<double> points;
  append_points(cloud.view(), points);
  return points;
}

Points<double> points_in_parts(const fs::path& path, std::size_t parts, std::size_t chunk_bytes) {
  Points<double> points;
  Buffer<std::byte> chunk(Location::host(), chunk_bytes);
  for (std::size_t index = 0; index < parts; ++index) {
    PointReader reader(path, {index, parts});
    while (append_points(reader.read(chunk), points)) continue;
  }
  return points;
}

Points<double> points_in(std::string_view content, std::string_view name) {
  return points_of(read_new_file(content, name));
}

std::string refusal_of(std::string_view content, std::string_view name) {
  try {
    const PointCloud cloud = read_new_file(content, name);
    ADD_FAILURE() << "read " << cloud.size() << " points from " << content.size() << " bytes";
    return {};
  } catch (const FormatError& error) {
    const std::string prefix = (scratch_folder() / name).string() + ": ";
    EXPECT_THAT(error.what(), testing::StartsWith(prefix));
    std::string cause = std::string(error.what()).substr(prefix.size());
    EXPECT_TRUE(std::ranges::all_of(cause, [](char c) { return c >= ' ' && c <= '~'; })) << cause;
    return cause;
  }
}

std::vector<Voxel> parse_csv(const std::string& text) {
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  EXPECT_EQ(line, "ix,iy,iz,count,mx,my,mz,cxx,cxy,cxz,cyy,cyz,czz,ixx,ixy,ixz,iyy,iyz,izz");
  std::vector<Voxel> voxels;
  while (std::getline(lines, line)) {
    std::istringstream row(replaced(line, ",", " "));
    Voxel& voxel = voxels.emplace_back();
    read_numbers(row, voxel.index);
    row >> voxel.count;
    read_numbers(row, voxel.mean);
    read_numbers(row, voxel.covariance);
    read_numbers(row, voxel.inverse_covariance);
    EXPECT_TRUE(!row.fail() && row.peek() == EOF) << line;
  }
  return voxels;
}

}  // namespace cistern::test
