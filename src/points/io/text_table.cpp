#include "points/io/text_table.hpp"

#include "points/io/coordinates.hpp"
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

void read_rows(LineReader& lines, const Table& table, Coordinates* to) {
  for (std::uint64_t index = 0; index < table.rows; ++index) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) {
      throw FormatError("the header claims ", table.rows, " ", table.noun,
                        ", but the file ends after ", index,
                        "; it is truncated, or the header is wrong");
    }
    Row row(*line, lines);
    for (const Column& column : table.columns) {
      if (to != nullptr && column.axis) {
        to->set(index, *column.axis, row.coordinate(column.dtype));
      } else {
        row.skip(column);
      }
    }
    row.require_end();
  }
}

}  // namespace

PointCloud read_text_points(LineReader& lines, const Table& table, Location location) {
  constexpr std::string_view kShortestRow = "0 0 0\n";  // The last may lack its line break.
  require_room(table, kShortestRow.size(), lines.bytes().remaining_bytes() + 1);
  Coordinates coordinates(table, location);
  read_rows(lines, table, &coordinates);
  return std::move(coordinates).finish();
}

void skip_text_table(LineReader& lines, const Table& table) { read_rows(lines, table, nullptr); }

void require_text_end(LineReader& lines) {
  while (const std::optional<std::string_view> line = lines.next()) {
    // Writers that map their output pad it with zeros.
    if (line->find_first_not_of('\0') == std::string_view::npos) continue;
    throw FormatError("the file has more rows than its header claims, from line ",
                      lines.line_number(), ": ", quote(*line), "; correct the header");
  }
}

}  // namespace cistern::io
