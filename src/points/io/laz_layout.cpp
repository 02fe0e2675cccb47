#include "points/io/laz_layout.hpp"

namespace cistern::io {
namespace {

/// A group of fields that has a coder of its own.
struct LazItem {
  std::uint16_t type = 0;
  std::size_t size_bytes = 0;
  std::size_t layers = 0;
};

std::vector<LazItem> items_of(const LasHeader& header) {
  constexpr LazItem kPoint{6, 20}, kTime{7, 8}, kColour{8, 6}, kWave{9, 29};
  constexpr LazItem kPoint14{10, 30, 9}, kColour14{11, 6, 1}, kInfrared14{12, 8, 2},
      kWave14{13, 29, 1};
  static const std::array<std::vector<LazItem>, kLasRecordBytes.size()> formats = {
      {{kPoint},
       {kPoint, kTime},
       {kPoint, kColour},
       {kPoint, kTime, kColour},
       {kPoint, kTime, kWave},
       {kPoint, kTime, kColour, kWave},
       {kPoint14},
       {kPoint14, kColour14},
       {kPoint14, kInfrared14},
       {kPoint14, kWave14},
       {kPoint14, kInfrared14, kWave14}}};
  std::vector<LazItem> items = formats[header.format];
  if (const std::size_t extra = header.record_bytes - kLasRecordBytes[header.format]) {
    items.push_back(header.extended() ? LazItem{14, extra, extra} : LazItem{0, extra});
  }
  return items;
}

/// Checks LASzip's record against the point format, and returns the number of layers in a chunk.
std::size_t count_layers(const LasHeader& header) {
  constexpr std::size_t kItemsOffset = 34, kItemBytes = 6;
  constexpr std::uint16_t kChunked = 2, kLayered = 3;
  const std::string& record = *header.compression;
  const std::vector<LazItem> items = items_of(header);
  const auto word = [&](std::size_t offset) { return load<std::uint16_t>(&record[offset]); };
  bool fits = record.size() == kItemsOffset + kItemBytes * items.size() &&
              word(0) == (header.extended() ? kLayered : kChunked) && word(32) == items.size();
  std::size_t layers = 0;
  for (std::size_t i = 0; fits && i < items.size(); ++i) {
    const std::size_t at = kItemsOffset + kItemBytes * i;
    fits = word(at) == items[i].type && word(at + 2) == items[i].size_bytes;
    layers += items[i].layers;
  }
  if (!fits) throw_damaged_laz("LASzip's record does not suit its point format, or predates 2.0");
  return layers;
}

/// The data starts with the table's position, or with -1 if that is at the end of the file.
std::uint64_t take_table_position(ByteReader& bytes) {
  auto position = load<std::uint64_t>(bytes.take(8).data());
  const std::uint64_t last_word = bytes.position() + *bytes.remaining_bytes() - 8;
  if (position == UINT64_MAX) position = load<std::uint64_t>(bytes.fork(last_word).take(8).data());
  if (position < bytes.position() || position > last_word) {
    throw FormatError("the file is truncated, or its writer did not finish: the table that ends ",
                      "its compressed points is missing");
  }
  return position;
}

/// Such chunks show their ends only once expanded, so LASzip finds them by the table.
std::vector<LazRun> find_chunked_run(const ByteReader& bytes, const LasHeader& header,
                                     std::uint64_t table_position, FilePart part) {
  const auto chunk_points = load<std::uint32_t>(&(*header.compression)[kLazChunkPointsOffset]);
  if (chunk_points == 0 || chunk_points == UINT32_MAX) {
    throw FormatError("its chunks vary in size, which is read only for point formats 6 to 10; ",
                      "compress it again with laszip");
  }
  ByteReader table = bytes.fork(table_position);
  const auto version = load<std::uint32_t>(table.take(4).data());
  const std::uint64_t chunks = load<std::uint32_t>(table.take(4).data());
  if (version != 0 || chunks != (header.points - 1) / chunk_points + 1 ||
      chunks > (table_position - bytes.position()) / header.record_bytes) {
    throw_damaged_laz("its table of chunks does not suit the points that its header claims");
  }
  if (header.points > UINT32_MAX) {  // LASzip cannot seek so far.
    if (part.index > 0) return {};
    part = {};
  }
  const Share share = share_of(chunks, part);
  if (share.size == 0) return {};
  const std::uint64_t first = share.first * chunk_points;
  const std::uint64_t size = std::min(share.size * chunk_points, header.points - first);
  return {{bytes.position(),
           table_position,
           header.points,
           chunk_points,
           true,
           {first, size, first + size == header.points}}};
}

/// Such a chunk holds its first point, its number of points, the sizes of its layers, and those.
std::vector<LazRun> find_layered_runs(ByteReader& bytes, const LasHeader& header,
                                      std::uint64_t table_position, FilePart part) {
  const std::size_t layers = count_layers(header);
  const std::size_t head_bytes = header.record_bytes + 4 * (1 + layers);
  std::vector<LazRun> runs;
  std::uint64_t points = 0;
  while (table_position - bytes.position() >= head_bytes) {
    const std::uint64_t position = bytes.position();
    const char* counts = bytes.take(head_bytes).data() + header.record_bytes;
    const auto size = load<std::uint32_t>(counts);
    std::uint64_t layer_bytes = 0;
    for (std::size_t i = 1; i <= layers; ++i) layer_bytes += load<std::uint32_t>(counts + 4 * i);
    if (layer_bytes > std::min<std::uint64_t>(table_position - bytes.position(), INT32_MAX) ||
        size == UINT32_MAX) {
      throw_damaged_laz("a chunk claims more than the file holds");
    }
    bytes.skip(layer_bytes);
    if (size > 0) runs.push_back({position, bytes.position(), size, size, false, {0, size}});
    points += size;
  }
  if (points != header.points) throw_damaged_laz("its chunks do not hold what its header claims");
  const Share share = share_of(runs.size(), part);
  const auto wanted = std::span(runs).subspan(share.first, share.size);
  return {wanted.begin(), wanted.end()};
}

}  // namespace

std::vector<LazRun> find_laz_runs(ByteReader& bytes, const LasHeader& header, FilePart part) {
  const bool layered = count_layers(header) > 0;
  const std::uint64_t table_position = take_table_position(bytes);
  if (layered) return find_layered_runs(bytes, header, table_position, part);
  if (header.points > 0) return find_chunked_run(bytes, header, table_position, part);
  if (table_position - bytes.position() >= header.record_bytes) {
    throw_damaged_laz("it has points, but its header claims none");
  }
  return {};
}

void throw_damaged_laz(std::string_view fault) {
  throw FormatError("the compressed data is damaged: ", fault);
}

}  // namespace cistern::io
