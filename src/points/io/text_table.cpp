#include "points/io/text_table.hpp"

#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// Hands out the values of one line.
class Row {
 public:
  Row(std::string_view line, const LineReader& lines) : line_(line), rest_(line), lines_(lines) {}

  /// A float32 is rounded as one, so that text and binary files of a cloud give the same grid.
  double coordinate(DType dtype) {
    return dtype == DType::Float32 ? number<float>() : number<double>();
  }

  void skip(const Column& column) {
    std::uint64_t count = column.count;
    if (column.list_length) {
      count = parse_count(word(), "the length of the list on line " + line_number());
    }
    for (; count > 0; --count) word();
  }

  void require_end() {
    if (!next_word(rest_).empty()) refuse("has more values than the header describes");
  }

 private:
  template <class Real>
  Real number() {
    const std::string_view text = word();
    if (const std::optional<Real> value = parse_real<Real>(text)) return *value;
    const bool has_comma = text.find_first_of(",;") != std::string_view::npos;
    refuse(has_comma ? "needs decimal points in its numbers and spaces between them"
                     : "has a coordinate that is not a number");
  }

  std::string_view word() {
    const std::string_view text = next_word(rest_);
    if (text.empty()) refuse("has fewer values than the header describes");
    return text;
  }

  std::string line_number() const { return std::to_string(lines_.line_number()); }

  [[noreturn]] void refuse(const char* fault) const {
    throw FormatError(lines_.unterminated() ? "the file seems truncated: line " : "line ",
                      line_number(), " ", fault, ": ", quote(line_));
  }

  std::string_view line_;
  std::string_view rest_;
  const LineReader& lines_;
};

/// Reads row `index` of the table into the first point of `to`, which only coordinates need.
void read_text_row(LineReader& lines, const Table& table, std::uint64_t index, Coordinates to) {
  const std::optional<std::string_view> line = lines.next();
  if (!line) {
    throw FormatError("the header claims ", table.rows, " ", table.noun,
                      ", but the file ends after ", index,
                      "; it is truncated, or the header is wrong");
  }
  Row row(*line, lines);
  for (const Column& column : table.columns) {
    if (column.axis) {
      to.set(0, *column.axis, row.coordinate(column.dtype));
    } else {
      row.skip(column);
    }
  }
  row.require_end();
}

void skip_text_tables(LineReader& lines, const std::vector<Table>& tables) {
  for (const Table& table : tables) {
    for (std::uint64_t index = 0; index < table.rows; ++index)
      read_text_row(lines, table, index, {});
  }
}

class TextTableDecoder : public Decoder {
 public:
  TextTableDecoder(const LineReader& lines, Tables tables)
      : lines_(lines), tables_(std::move(tables)) {}

  std::size_t decode(Coordinates to) override {
    to = to.slice(0, tables_.points.rows - done_);
    for (std::size_t i = 0; i < to.size(); ++i) {
      read_text_row(lines_, tables_.points, done_++, to.slice(i, 1));
    }
    return to.size();
  }

  void require_end() override {
    skip_text_tables(lines_, tables_.after);
    while (const std::optional<std::string_view> line = lines_.next()) {
      // Writers that map their output pad it with zeros.
      if (line->find_first_not_of('\0') == std::string_view::npos) continue;
      throw FormatError("the file has more rows than its header claims, from line ",
                        lines_.line_number(), ": ", quote(*line), "; correct the header");
    }
  }

 private:
  LineReader lines_;
  Tables tables_;
  std::uint64_t done_ = 0;
};

}  // namespace

Body open_text_tables(LineReader& lines, const Tables& tables, FilePart part) {
  const DType dtype = coordinate_dtype(tables.points);
  if (part.index > 0) return {dtype};
  skip_text_tables(lines, tables.before);
  if (const std::optional<std::uint64_t> available_bytes = lines.bytes().remaining_bytes()) {
    constexpr std::string_view kShortestRow = "0 0 0\n";  // The last may lack its line break.
    require_room(tables.points, kShortestRow.size(), *available_bytes + 1);
  }
  return {dtype, tables.points.rows, std::make_unique<TextTableDecoder>(lines, tables)};
}

}  // namespace cistern::io
