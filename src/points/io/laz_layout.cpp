#include "points/io/laz_layout.hpp"

#include "points/io/laz_record.hpp"

namespace cistern::io {
namespace {

/// No arithmetic code starts with 32 ones, which would lead LASzip out of its tables.
void require_code(const ByteReader& file, std::uint64_t position) {
  if (file.fork(position).peek(4).starts_with("\xFF\xFF\xFF\xFF")) {
    throw_damaged_laz("it holds a code that no writer gives");
  }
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
  require_code(bytes, table.position());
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
  const std::size_t layers = count_laz_layers(header);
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
  const bool layered = count_laz_layers(header) > 0;
  const std::uint64_t table_position = take_table_position(bytes);
  if (layered) return find_layered_runs(bytes, header, table_position, part);
  if (header.points > 0) return find_chunked_run(bytes, header, table_position, part);
  if (table_position - bytes.position() >= header.record_bytes) {
    throw_damaged_laz("it has points, but its header claims none");
  }
  return {};
}

void require_laz_chunk(const ByteReader& file, const LasHeader& header, std::uint64_t position) {
  constexpr std::size_t kLayersInUse = 4;  // Of x and y, z, the class and the flags.
  position += header.record_bytes;
  if (!header.extended()) return require_code(file, position);
  ByteReader sizes = file.fork(position + 4);
  position += 4 * (1 + count_laz_layers(header));
  for (std::size_t layer = 0; layer < kLayersInUse; ++layer) {
    const auto size_bytes = load<std::uint32_t>(sizes.take(4).data());
    if (size_bytes > 0) require_code(file, position);
    position += size_bytes;
  }
}

}  // namespace cistern::io
