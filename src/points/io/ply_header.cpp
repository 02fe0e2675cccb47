#include <algorithm>
#include <map>

#include "points/io/ply.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kVertexNoun = "vertices";

DType parse_dtype(const std::string& word) {
  static const std::map<std::string, DType> dtypes = {
      {"char", DType::Int8},       {"int8", DType::Int8},      {"uchar", DType::UInt8},
      {"uint8", DType::UInt8},     {"short", DType::Int16},    {"int16", DType::Int16},
      {"ushort", DType::UInt16},   {"uint16", DType::UInt16},  {"int", DType::Int32},
      {"int32", DType::Int32},     {"uint", DType::UInt32},    {"uint32", DType::UInt32},
      {"int64", DType::Int64},     {"uint64", DType::UInt64},  {"float", DType::Float32},
      {"float32", DType::Float32}, {"double", DType::Float64}, {"float64", DType::Float64}};
  const auto dtype = dtypes.find(word);
  if (dtype == dtypes.end()) throw FormatError(quote(word), " is not a PLY property type");
  return dtype->second;
}

Column parse_list(const Words& words) {
  const DType length = parse_dtype(words[2]);
  if (length == DType::Float32 || size_bytes(length) > 4) {
    throw FormatError("the length of list ", quote(words[4]), " is a ", words[2],
                      "; it must be an integer of up to 32 bits");
  }
  return {.name = words[4], .dtype = parse_dtype(words[3]), .list_length = length};
}

Table parse_element(const Words& words) {
  const std::string noun =
      words[1] == "vertex" ? std::string(kVertexNoun) : quote(words[1]) + " elements";
  return {noun, parse_count(words[2], "the number of " + noun)};
}

std::optional<std::endian> parse_format(const std::string& word) {
  if (word == "ascii") return std::nullopt;
  if (word == "binary_little_endian") return std::endian::little;
  if (word == "binary_big_endian") return std::endian::big;
  if (word.empty()) throw FormatError("the header has no format line");
  throw FormatError("the format is ", quote(word),
                    "; it must be ascii, binary_little_endian or binary_big_endian");
}

struct Declarations {
  /// Takes one line of the header, and returns whether it made sense.
  bool add(const Words& words) {
    const std::string& keyword = words[0];
    if (keyword == "format" && words.size() >= 2 && format.empty()) {
      format = words[1];
    } else if (keyword == "element" && words.size() == 3) {
      elements.push_back(parse_element(words));
    } else if (keyword == "property" && words.size() >= 3 && !elements.empty()) {
      if (words[1] == "list" && words.size() < 5) return false;
      elements.back().columns.push_back(
          words[1] == "list" ? parse_list(words) : Column{words[2], parse_dtype(words[1])});
    } else {
      return keyword == "ply" || keyword.starts_with("comment") || keyword == "obj_info";
    }
    return true;
  }

  std::string format;
  std::vector<Table> elements;
};

Declarations read_declarations(LineReader& lines) {
  Declarations declarations;
  while (const std::optional<std::string_view> line = lines.next()) {
    const Words words = split_words(lowercase(*line));
    if (words[0] == "end_header") return declarations;
    if (lines.unterminated()) break;
    if (!declarations.add(words)) {
      throw FormatError("line ", lines.line_number(),
                        " does not belong in a PLY header: ", quote(*line));
    }
  }
  throw FormatError("the file is truncated: its PLY header ends before the end_header line");
}

}  // namespace

PlyHeader read_ply_header(LineReader& lines) {
  auto [format, elements] = read_declarations(lines);
  // An element without properties has no data, whatever its count.
  std::erase_if(elements, [](const Table& table) { return table.columns.empty(); });
  const auto found = std::ranges::count(elements, kVertexNoun, &Table::noun);
  if (found != 1) {
    throw FormatError("the header has ", found == 0 ? "no" : "more than one",
                      " vertex element with properties");
  }
  const auto vertices = std::ranges::find(elements, kVertexNoun, &Table::noun);
  mark_coordinates(*vertices);
  return {parse_format(format),
          {{elements.begin(), vertices}, *vertices, {vertices + 1, elements.end()}}};
}

}  // namespace cistern::io
