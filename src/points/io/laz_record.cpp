#include "points/io/laz_record.hpp"

#include <vector>

namespace cistern::io {
namespace {

/// A group of fields that has a coder of its own.
struct LazItem {
  std::uint16_t type = 0;
  std::size_t size_bytes = 0;
  std::size_t layers = 0;
};

constexpr LazItem kPoint{6, 20}, kTime{7, 8}, kColour{8, 6}, kWave{9, 29};
constexpr LazItem kPoint14{10, 30, 9}, kColour14{11, 6, 1}, kInfrared14{12, 8, 2},
    kWave14{13, 29, 1};

bool has_coder(const LazItem& item, std::uint16_t version) {
  if (item.layers > 0) return version == 3 || version == 4;
  return version == 1 || (version == 2 && item.type != kWave.type);
}

std::vector<LazItem> items_of(const LasHeader& header) {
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

}  // namespace

std::size_t count_laz_layers(const LasHeader& header) {
  constexpr std::size_t kItemsOffset = 34, kItemBytes = 6;
  constexpr std::uint16_t kChunked = 2, kLayered = 3;
  const std::string& record = *header.compression;
  const std::vector<LazItem> items = items_of(header);
  const auto word = [&](std::size_t offset) { return load<std::uint16_t>(&record[offset]); };
  bool fits = record.size() == kItemsOffset + kItemBytes * items.size() &&
              word(0) == (header.extended() ? kLayered : kChunked) && word(2) == 0 &&
              word(32) == items.size();
  std::size_t layers = 0;
  for (std::size_t i = 0; fits && i < items.size(); ++i) {
    const std::size_t at = kItemsOffset + kItemBytes * i;
    fits = word(at) == items[i].type && word(at + 2) == items[i].size_bytes &&
           has_coder(items[i], word(at + 4));
    layers += items[i].layers;
  }
  if (!fits) {
    throw FormatError(
        "its compression record does not suit its point format, or names a coder that LASzip 3 "
        "lacks; compress it again with LASzip, or store it as LAS");
  }
  return layers;
}

void throw_damaged_laz(std::string_view fault) {
  throw FormatError("the compressed data is damaged: ", fault);
}

}  // namespace cistern::io
