#include <gmock/gmock.h>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

/// Faces, two vertices with a list between their coordinates, and a camera.
std::string mesh_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\ncomment element vertex 5\nobj_info a mesh\n"
         "element face 2\nproperty list uchar int vertex_indices\n"
         "element marker 1000000000000\n"
         "element vertex 2\nproperty float x\nproperty list short uchar tags\n"
         "property float y\nproperty double z\n"
         "element camera 1\nproperty float x\nend_header\n";
}

std::string text_mesh() { return mesh_header("ascii") + "3 0 1 0\n0\n1 2 7 7 2 3\n4 0 5 6\n9\n"; }

std::string binary_mesh(std::endian order, std::int16_t tags = 2) {
  const auto put = [&](auto... values) { return (bytes_of(values, order) + ...); };
  return mesh_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian") +
         put('\3', 0, 1, 0, '\0') + put(1.F, tags, '\7', '\7', 2.F, 3.0) +
         put(4.F, std::int16_t{0}, 5.F, 6.0) + put(9.F);
}

std::vector<std::string> meshes() {
  return {text_mesh(), binary_mesh(std::endian::little), binary_mesh(std::endian::big)};
}

TEST(Ply, VerticesAreFoundAmongOtherElementsAndLists) {
  for (const std::string& mesh : meshes()) {
    EXPECT_EQ(points_in(mesh), (Points<double>{{1, 2, 3}, {4, 5, 6}}));
  }
}

TEST(Ply, TruncationInAnyElementIsRefused) {
  for (const std::string& mesh : meshes()) {
    for (std::size_t length = 3; length + 1 < mesh.size(); ++length) {
      EXPECT_THAT(refusal_of(mesh.substr(0, length)), HasSubstr("truncated")) << "at " << length;
    }
  }
}

TEST(Ply, FalseCountOfOtherElementsIsRefused) {
  for (const std::string& mesh : meshes()) {
    EXPECT_THAT(refusal_of(replaced(mesh, "camera 1", "camera 1000000000000")),
                HasSubstr("claims 1000000000000 'camera' elements"));
    EXPECT_THAT(refusal_of(replaced(mesh, "face 2", "face 1")), testing::Not(testing::IsEmpty()));
  }
}

TEST(Ply, NegativeListLengthIsRefused) {
  EXPECT_THAT(refusal_of(binary_mesh(std::endian::little, -1)),
              HasSubstr("'tags' claims -1 values"));
  EXPECT_THAT(refusal_of(replaced(text_mesh(), "3 0 1 0", "-3 0 1 0")),
              HasSubstr("'-3', which is not a count"));
}

TEST(Ply, FaultyHeadersAreRefusedWithTheirCause) {
  const std::vector<std::array<const char*, 3>> faults = {
      {"format ascii 1.0\n", "", "no format line"},
      {"ascii", "binary", "the format is 'binary'"},
      {"double z", "half z", "'half' is not a PLY property type"},
      {"double z", "list uchar double z", "field z must hold one value"},
      {"list short", "list float", "must be an integer"},
      {"list short uchar tags", "list short", "line 10 does not belong"},
      {"element face 2\n", "", "line 5 does not belong"},
      {"element vertex 2", "element point 2", "no vertex element"},
      {"element camera", "element vertex", "more than one vertex element"},
      {"end_header\n", "", "does not belong in a PLY header: '3 0 1 0'"}};
  for (const auto& [from, to, cause] : faults) {
    EXPECT_THAT(refusal_of(replaced(text_mesh(), from, to)), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace cistern::test
