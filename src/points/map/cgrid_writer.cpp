#include <vector>

#include "points/io/text.hpp"
#include "points/map/cgrid.hpp"

namespace cistern::detail {
namespace {

template <class T>
std::string_view raw_bytes(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

CgridRecord to_record(const Cell& cell) {
  CgridRecord record = {cell.index, cell.count, cell.first};
  for (std::size_t i = 0; i < 6; ++i) {
    const std::int64_t low = cell.second_low[i];
    record.second[i] = {static_cast<std::uint64_t>(low), cell.second_wraps[i] - (low < 0 ? 1 : 0)};
  }
  return record;
}

}  // namespace

bool named_cgrid(const std::filesystem::path& path) {
  return io::lowercase(path.extension().string()) == ".cgrid";
}

void produce_cgrid(const MapFeed& map, const io::Sink& sink) {
  RunningChecksum checksum;
  const auto put = [&](std::string_view bytes) {
    checksum.add(bytes);
    sink(bytes);
  };
  const GridSummary& summary = map.summary;
  CgridHeader header = {.convention = static_cast<std::uint32_t>(map.options.convention),
                        .leaf = map.options.leaf,
                        .points = summary.points,
                        .skipped = summary.skipped,
                        .out_of_range = summary.out_of_range,
                        .records = summary.occupied,
                        .min = summary.min,
                        .max = summary.max};
  header.checksum = header.own_checksum();
  put(raw_bytes(&header, 1));

  std::vector<CgridRecord> batch(2048);
  for (std::span<const Cell> cells = map.next(); !cells.empty(); cells = map.next()) {
    for (std::size_t first = 0; first < cells.size(); first += batch.size()) {
      const std::size_t count = std::min(batch.size(), cells.size() - first);
      std::ranges::transform(cells.subspan(first, count), batch.begin(), to_record);
      put(raw_bytes(batch.data(), count));
    }
  }
  const std::uint64_t whole = checksum.value();
  sink(raw_bytes(&whole, 1));
}

}  // namespace cistern::detail
