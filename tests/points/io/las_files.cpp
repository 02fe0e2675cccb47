#include "points/io/las_files.hpp"

#include <cmath>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/io/laszip.hpp"

namespace cistern::test {
namespace {

constexpr std::array kLasScale = {1.0 / 1024, 1.0 / 512, 1.0 / 256};
constexpr std::array kLasOffset = {500'000.0, 5'400'000.0, -100.0};

std::string las_record(const std::array<double, 3>& point, std::size_t index,
                       const LasOptions& options) {
  constexpr std::array kRecordBytes = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
  std::string record;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    record +=
        bytes_of(static_cast<std::int32_t>((point[axis] - kLasOffset[axis]) / kLasScale[axis]));
  }
  const unsigned flag = options.format < 6 ? 0x80 : 0x04;
  const bool withheld = options.withheld_every > 0 && index % options.withheld_every == 0;
  const unsigned other_flags = options.format < 6 ? 0x7F : 0xCB;
  record += bytes_of(static_cast<std::uint16_t>(index)) + '\x11';
  record += static_cast<char>(withheld ? flag : other_flags);
  record.resize(kRecordBytes.at(options.format) + options.extra_bytes,
                static_cast<char>(index % 3));
  return record;
}

std::string las_bounds(const Points<double>& points) {
  std::string bounds;
  for (std::size_t axis = 0; axis < 3 && !points.empty(); ++axis) {
    const auto [min, max] =
        std::ranges::minmax(points, {}, [&](auto& point) { return point[axis]; });
    bounds += bytes_of(max[axis]) + bytes_of(min[axis]);
  }
  return bounds;
}

const os::Library* laszip_library() try {
  static const os::Library library = io::load_laszip();
  return &library;
} catch (const std::runtime_error&) {
  return nullptr;
}

template <class... Arguments>
void call_laszip(const std::string& name, Arguments... arguments) {
  const auto function = laszip_library()->find<int (*)(Arguments...)>(("laszip_" + name).c_str());
  if (function(arguments...) != 0) throw Error("laszip_", name, " failed");
}

}  // namespace

Points<double> survey(std::size_t count, unsigned seed) {
  Points<double> points = widen(scene(count, seed));
  for (auto& point : points) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      point[axis] = std::round(point[axis] / kLasScale[axis]) * kLasScale[axis] + kLasOffset[axis];
    }
  }
  return points;
}

std::string encode_las(const Points<double>& points, const LasOptions& options) {
  const bool wide = options.minor_version == 4;
  std::string file(wide ? 375 : options.minor_version == 3 ? 235 : 227, '\0');
  const auto put = [&](std::size_t at, const std::string& bytes) {
    bytes.copy(&file[at], bytes.size());
  };
  put(0, "LASF");
  put(24, {1, static_cast<char>(options.minor_version)});
  put(94, bytes_of(static_cast<std::uint16_t>(file.size())));
  if (options.other_records) {
    put(100, bytes_of(1));
    file += std::string(20, 'v') + bytes_of(std::uint16_t{5}) + std::string(32 + 5 + 2, 'v');
  }
  put(96, bytes_of(static_cast<std::uint32_t>(file.size())));
  put(104, {static_cast<char>(options.format)});
  put(105, bytes_of(static_cast<std::uint16_t>(las_record(kLasOffset, 0, options).size())));
  if (options.format < 6) put(107, bytes_of(static_cast<std::uint32_t>(points.size())));
  if (wide) put(247, bytes_of(std::uint64_t{points.size()}));
  put(131, bytes_of(kLasScale) + bytes_of(kLasOffset) + las_bounds(points));
  for (std::size_t i = 0; i < points.size(); ++i) file += las_record(points[i], i, options);
  if (wide && options.other_records) {
    put(235, bytes_of(std::uint64_t{file.size()}) + bytes_of(1));
    file += std::string(20, 'e') + bytes_of(std::uint64_t{70}) + std::string(32 + 70, 'e');
  }
  return file;
}

bool has_laszip() { return laszip_library() != nullptr; }

std::string compress_las(const std::string& las, std::uint32_t chunk_points) {
  const TempFolder folder;
  void *reader = nullptr, *writer = nullptr, *header = nullptr, *point = nullptr;
  int compressed = 0;
  call_laszip("create", &reader);
  call_laszip("create", &writer);
  call_laszip("open_reader", reader, folder.write("a.las", las).string().c_str(), &compressed);
  call_laszip("get_header_pointer", reader, &header);
  call_laszip("get_point_pointer", reader, &point);
  call_laszip("set_header", writer, header);
  call_laszip("set_chunk_size", writer, chunk_points);
  call_laszip("open_writer", writer, (folder / "a.laz").string().c_str(), 1);
  for (std::size_t left = points_in(las).size(); left > 0; --left) {
    call_laszip("read_point", reader);
    call_laszip("set_point", writer, point);
    call_laszip("write_point", writer);
  }
  call_laszip("close_writer", writer);
  call_laszip("close_reader", reader);
  call_laszip("destroy", writer);
  call_laszip("destroy", reader);
  return content_of(folder / "a.laz");
}

}  // namespace cistern::test
