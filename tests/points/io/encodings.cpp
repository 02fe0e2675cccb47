#include "points/io/encodings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <utility>

namespace cistern::test {
namespace {

using Fields = std::vector<FileField>;

double value_of(const std::array<double, 3>& point, const FileField& field) {
  const std::size_t axis = std::string_view("xyz").find(field.name);
  return axis == std::string_view::npos ? 42 : point.at(axis);
}

std::string binary_value(double value, DType dtype, std::endian order) {
  if (dtype == DType::Float32) return bytes_of(static_cast<float>(value), order);
  if (dtype == DType::Float64) return bytes_of(value, order);
  std::string bytes = bytes_of(static_cast<std::int64_t>(value)).substr(0, size_bytes(dtype));
  if (order == std::endian::big) std::ranges::reverse(bytes);
  return bytes;
}

std::string binary_rows(const Points<double>& points, const Fields& fields,
                        std::endian order = std::endian::little) {
  std::string body;
  for (const auto& point : points) {
    for (const FileField& field : fields) {
      body += binary_value(value_of(point, field), field.dtype, order);
    }
  }
  return body;
}

std::string text_rows(const Points<double>& points, const Fields& fields) {
  std::string body;
  for (const auto& point : points) {
    for (const FileField& field : fields) {
      const double value = value_of(point, field);
      body += field.dtype == DType::Float32 ? fmt::format("{} ", static_cast<float>(value))
                                            : fmt::format("{} ", value);
    }
    body.back() = '\n';
  }
  return body;
}

/// Copies from wherever the next three bytes were last seen. RealData has files that PCL packed.
std::string lzf_packed(std::string_view plain) {
  std::string packed;
  std::size_t done = 0;
  const auto add_literals = [&](std::size_t end) {
    for (std::size_t count = 0; done < end; done += count) {
      count = std::min<std::size_t>(end - done, 32);
      (packed += static_cast<char>(count - 1)) += plain.substr(done, count);
    }
  };
  std::unordered_map<std::string_view, std::size_t> seen;
  for (std::size_t at = 0; at + 3 <= plain.size(); at = std::max(at + 1, done)) {
    const auto [entry, is_new] = seen.try_emplace(plain.substr(at, 3), at);
    const std::size_t distance = at - std::exchange(entry->second, at);
    if (is_new || distance > 8192) continue;
    const std::string_view next = plain.substr(at, 264);
    const std::size_t length =
        std::ranges::mismatch(next, plain.substr(at - distance)).in1 - next.begin();
    add_literals(at);
    packed += static_cast<char>(std::min<std::size_t>(length - 2, 7) << 5 | (distance - 1) >> 8);
    if (length >= 9) packed += static_cast<char>(length - 9);
    packed += static_cast<char>(distance - 1);
    done += length;
  }
  add_literals(plain.size());
  return packed;
}

std::string compressed_columns(const Points<double>& points, const Fields& fields) {
  std::string plain;
  for (const FileField& field : fields) plain += binary_rows(points, {field});
  const auto size_of = [](const std::string& bytes) { return static_cast<unsigned>(bytes.size()); };
  const std::string packed = lzf_packed(plain);
  return bytes_of(size_of(packed)) + bytes_of(size_of(plain)) + packed;
}

std::string pcd_header(std::size_t count, const Fields& fields, const char* data) {
  std::string names, sizes, types, counts;
  for (const FileField& field : fields) {
    names += " " + field.name;
    sizes += fmt::format(" {}", size_bytes(field.dtype));
    types += {' ', static_cast<char>(std::toupper(name(field.dtype)[0]))};
    counts += " 1";
  }
  return fmt::format(
      "# .PCD v0.7\nVERSION 0.7\nFIELDS{}\nSIZE{}\nTYPE{}\nCOUNT{}\nWIDTH {}\nHEIGHT 1\n"
      "VIEWPOINT 0 0 0 1 0 0 0\nPOINTS {}\nDATA {}\n",
      names, sizes, types, counts, count, count, data);
}

std::string ply_header(std::size_t count, const Fields& fields, const char* format) {
  std::string header = fmt::format("ply\nformat {} 1.0\nelement vertex {}\n", format, count);
  for (const FileField& field : fields) {
    header += fmt::format("property {} {}\n", name(field.dtype), field.name);
  }
  return header + "end_header\n";
}

}  // namespace

Fields xyz_fields(DType dtype) { return {{"x", dtype}, {"y", dtype}, {"z", dtype}}; }

std::string encode(const Points<double>& points, Encoding encoding, const Fields& fields) {
  const auto pcd = [&](const char* data) { return pcd_header(points.size(), fields, data); };
  const auto ply = [&](const char* format) { return ply_header(points.size(), fields, format); };
  switch (encoding) {
    case Encoding::PcdAscii: return pcd("ascii") + text_rows(points, fields);
    case Encoding::PcdBinary: return pcd("binary") + binary_rows(points, fields);
    case Encoding::PcdCompressed:
      return pcd("binary_compressed") + compressed_columns(points, fields);
    case Encoding::PlyAscii: return ply("ascii") + text_rows(points, fields);
    case Encoding::PlyLittle: return ply("binary_little_endian") + binary_rows(points, fields);
    case Encoding::PlyBig: break;
  }
  return ply("binary_big_endian") + binary_rows(points, fields, std::endian::big);
}

std::string encode_raw(const Points<double>& points, std::size_t values) {
  Fields fields = xyz_fields();
  fields.resize(values, {"other"});
  return binary_rows(points, fields);
}

}  // namespace cistern::test
