#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "points/io/pcd.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

using Words = std::vector<std::string>;

/// The words of each header line, by its keyword in upper case.
using Entries = std::map<std::string_view, Words>;

std::string_view find_keyword(std::string_view word, const LineReader& lines) {
  constexpr std::array<std::string_view, 10> kKeywords = {
      "VERSION", "FIELDS", "SIZE",      "TYPE",   "COUNT",
      "WIDTH",   "HEIGHT", "VIEWPOINT", "POINTS", "DATA"};
  const std::string lower = lowercase(word);
  if (lower == "columns") return "FIELDS";  // Its name in the earliest files.
  const auto keyword = std::ranges::find(kKeywords, lower, lowercase);
  if (keyword == kKeywords.end()) {
    throw FormatError("line ", lines.line_number(), " starts with ", quote(word),
                      ", which is not a PCD keyword; the header must end with a DATA line");
  }
  return *keyword;
}

std::optional<PcdData> find_data(std::string_view word) {
  const std::string data = lowercase(word);
  if (data == "ascii") return PcdData::Ascii;
  if (data == "binary") return PcdData::Binary;
  if (data == "binary_compressed") return PcdData::Compressed;
  return std::nullopt;
}

/// A file of no points may end with this line, and without a line break.
bool is_whole_data_line(std::string_view line) {
  return lowercase(next_word(line)) == "data" && find_data(next_word(line));
}

Entries read_entries(LineReader& lines) {
  Entries entries;
  while (!entries.contains("DATA")) {
    std::optional<std::string_view> line = lines.next();
    if (!line || (lines.unterminated() && !is_whole_data_line(*line))) {
      throw FormatError("the file is truncated: it ends within its PCD header");
    }
    const std::string_view keyword = find_keyword(next_word(*line), lines);
    if (!entries.emplace(keyword, split_words(line->substr(0, line->find(" #")))).second) {
      throw FormatError("the header has two ", keyword, " lines");
    }
  }
  return entries;
}

/// The `count` words after `keyword`; without that line, `fallback` for each, if there is one.
Words words_of(const Entries& entries, const char* keyword, std::size_t count,
               const char* fallback = nullptr) {
  const auto entry = entries.find(keyword);
  if (entry == entries.end()) {
    if (fallback == nullptr) throw FormatError("the header has no ", keyword, " line");
    return Words(count, fallback);
  }
  if (entry->second.size() != count) {
    throw FormatError(keyword, " has ", entry->second.size(), " values, but needs ", count);
  }
  return entry->second;
}

DType parse_dtype(const std::string& field, const std::string& type, const std::string& size) {
  static const std::map<std::string, DType> dtypes = {
      {"i1", DType::Int8},    {"i2", DType::Int16},  {"i4", DType::Int32},  {"i8", DType::Int64},
      {"u1", DType::UInt8},   {"u2", DType::UInt16}, {"u4", DType::UInt32}, {"u8", DType::UInt64},
      {"f4", DType::Float32}, {"f8", DType::Float64}};
  const auto dtype = dtypes.find(lowercase(type) + size);
  if (dtype == dtypes.end()) {
    throw FormatError("field ", quote(field), " has TYPE ", quote(type), " and SIZE ", quote(size),
                      "; PCD has I and U of 1, 2, 4 or 8 bytes, and F of 4 or 8");
  }
  return dtype->second;
}

std::vector<Column> parse_columns(const Entries& entries) {
  if (!entries.contains("FIELDS")) throw FormatError("the header has no FIELDS line");
  const Words& names = entries.at("FIELDS");
  const Words sizes = words_of(entries, "SIZE", names.size(), "4");
  const Words types = words_of(entries, "TYPE", names.size(), "F");
  const Words counts = words_of(entries, "COUNT", names.size(), "1");
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    columns.push_back(
        {names[i], parse_dtype(names[i], types[i], sizes[i]), parse_count(counts[i], "COUNT")});
  }
  return columns;
}

std::uint64_t parse_point_count(const Entries& entries) {
  const auto count_of = [&](const char* keyword, const char* fallback = nullptr) {
    return parse_count(words_of(entries, keyword, 1, fallback)[0], keyword);
  };
  if (!entries.contains("WIDTH")) return count_of("POINTS");
  const std::uint64_t width = count_of("WIDTH");
  const std::uint64_t height = count_of("HEIGHT", "1");
  if (height != 0 && width > std::numeric_limits<std::uint64_t>::max() / height) {
    throw FormatError("WIDTH ", width, " x HEIGHT ", height, " is more than any file holds");
  }
  if (!entries.contains("POINTS")) return width * height;
  const std::uint64_t points = count_of("POINTS");
  // Writers of unorganised clouds may leave the width and the height at zero.
  if (width * height != 0 && width * height != points) {
    throw FormatError("the header claims ", points, " POINTS, but WIDTH ", width, " x HEIGHT ",
                      height, " is ", width * height, "; correct the header");
  }
  return points;
}

PcdData parse_data(const std::string& word) {
  if (const std::optional<PcdData> data = find_data(word)) return *data;
  throw FormatError("DATA is ", quote(word), "; it must be ascii, binary or binary_compressed");
}

}  // namespace

PcdHeader read_pcd_header(LineReader& lines) {
  const Entries entries = read_entries(lines);
  PcdHeader header{{"points", parse_point_count(entries), parse_columns(entries)},
                   parse_data(words_of(entries, "DATA", 1)[0])};
  mark_coordinates(header.points);
  return header;
}

}  // namespace cistern::io
