#include "points/io/samples.hpp"

#include <fmt/core.h>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/io/las_files.hpp"

namespace cistern::test {
namespace {

auto headed_sample(Encoding encoding, const std::vector<FileField>& fields = xyz_fields()) {
  return [=](std::size_t count) { return encode(widen(scene(count, 1)), encoding, fields); };
}

auto raw_sample(std::size_t values) {
  return [=](std::size_t count) { return encode_raw(widen(scene(count, 1)), values); };
}

auto las_sample(int format) {
  return [=](std::size_t count) { return encode_las(survey(count), {4, format, 2, true}); };
}

auto laz_sample(int format) {
  return [=](std::size_t count) {
    return compress_las(encode_las(survey(count), {4, format, 2}),
                        static_cast<std::uint32_t>(count / 11 + 2));
  };
}

auto text_sample(const std::string& header, const std::string& row) {
  return [=](std::size_t count) {
    std::string text = fmt::format(fmt::runtime(header), count);
    for (const auto& [x, y, z] : survey(count)) text += fmt::format(fmt::runtime(row), x, y, z);
    return text;
  };
}

std::string mesh_sample(std::size_t count) {
  const std::string faces = "element face 1\nproperty list uchar uchar vertices\nend_header";
  return replaced(headed_sample(Encoding::PlyLittle)(count), "end_header", faces) + "\3abc";
}

/// Each vertex ends with an empty list.
std::string listed_sample(std::size_t count) {
  std::string file =
      replaced(headed_sample(Encoding::PlyLittle)(0), "vertex 0", fmt::format("vertex {}", count));
  file = replaced(file, "end_header", "property list uchar int tags\nend_header");
  for (const auto& point : scene(count, 1)) file += bytes_of(point) + '\0';
  return file;
}

}  // namespace

std::vector<Sample> every_sample() {
  const std::vector<FileField> mixed = {
      {"t", DType::UInt8}, {"z"}, {"x", DType::Float64}, {"i"}, {"y"}, {"ring", DType::UInt16}};
  return {{"pcd_ascii", "a.pcd", false, headed_sample(Encoding::PcdAscii)},
          {"pcd_packed", "a.pcd", true, headed_sample(Encoding::PcdBinary)},
          {"pcd_mixed", "a.pcd", true, headed_sample(Encoding::PcdBinary, mixed)},
          {"pcd_compressed", "a.pcd", false, headed_sample(Encoding::PcdCompressed, mixed)},
          {"ply_ascii", "a.ply", false, headed_sample(Encoding::PlyAscii, mixed)},
          {"ply_big", "a.ply", true, headed_sample(Encoding::PlyBig, xyz_fields(DType::Float64))},
          {"ply_mesh", "a.ply", true, mesh_sample},
          {"ply_lists", "a.ply", false, listed_sample},
          {"kitti", "a.bin", true, raw_sample(4)},
          {"nuscenes", "a.pcd.bin", true, raw_sample(5)},
          {"las_1", "a.las", true, las_sample(1)},
          {"las_10", "a.las", true, las_sample(10)},
          {"laz_5", "a.laz", true, laz_sample(5)},
          {"laz_10", "a.laz", true, laz_sample(10)},
          {"csv", "a.csv", false,
           text_sample("{} points;;\r\nZ [m];name;X;Y\r\n", "{2};\"a;b\";{0};{1}\r\n")},
          {"pts", "a.pts", false, text_sample("# A scan\n{}\n", "{} {} {} 7\n")}};
}

}  // namespace cistern::test
