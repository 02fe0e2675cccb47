#include "points/io/delimited.hpp"

#include <fmt/core.h>

#include "points/io/line_reader.hpp"
#include "points/io/numbers.hpp"
#include "points/io/text.hpp"
#include "points/io/text_layout.hpp"

namespace cistern::io {
namespace {

/// The first whole lines ahead, which are not passed.
std::vector<NumberedLine> peek_lines(LineReader& lines) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20;
  constexpr std::size_t kMostLines = 10'000;
  std::string_view text = lines.bytes().peek(kMostBytes).substr(0, kMostBytes);
  if (text.size() == kMostBytes) text = text.substr(0, text.rfind(lines.terminator()) + 1);
  std::vector<NumberedLine> ahead;
  while (!text.empty() && ahead.size() < kMostLines) {
    const std::size_t end = std::min(text.find(lines.terminator()), text.size());
    ahead.push_back({text.substr(0, end), ahead.size() + 1});
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return ahead;
}

class DelimitedDecoder : public Decoder {
 public:
  explicit DelimitedDecoder(ByteReader& bytes)
      : lines_(bytes), layout_(find_text_layout(peek_lines(lines_))), claimed_(layout_.count) {
    for (std::uint64_t line = 1; line < layout_.first_line; ++line) lines_.next_of_any_kind();
  }

  std::size_t decode(Coordinates to) override {
    std::size_t count = 0;
    while (count < to.size()) {
      const std::optional<std::string_view> text = lines_.next_of_any_kind();
      if (!text) break;
      if (layout_.passes_over(*text) || starts_next_scan(*text)) continue;
      read_row({*text, lines_.line_number()}, to.values<double>() + 3 * count++);
      ++done_;
    }
    return count;
  }

  void require_end() override {
    if (claimed_ && *claimed_ != done_) {
      throw FormatError("its count line claims ", *claimed_, " points, but it has ", done_,
                        "; it is truncated, or that line is wrong");
    }
  }

 private:
  /// A PTS file may hold several scans, each beneath its count.
  bool starts_next_scan(std::string_view line) {
    const std::optional<std::uint64_t> count =
        claimed_ == done_ ? parse_count_line(line) : std::nullopt;
    if (count) claimed_ = done_ + *count;
    return count.has_value();
  }

  void read_row(const NumberedLine& line, double* point) {
    if (layout_.most_fields == 0) line.refuse("is too far down for the first row");
    if (!split_fields(line.text, layout_.separator, fields_)) line.refuse("leaves a quote open");
    const std::size_t filled = count_filled(fields_);
    if (fields_.size() < layout_.least_fields || filled > layout_.most_fields) {
      line.refuse(fmt::format("has {} values, but {} has {}", filled,
                              layout_.named ? "the header" : "the first row",
                              layout_.least_fields));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string_view field = fields_[layout_.axes[axis]];
      const std::optional<double> value = parse_field(field);
      if (!value) {
        line.refuse(fmt::format("has {} for {}, which is not a number", quote(field), "xyz"[axis]));
      }
      point[axis] = *value;
      note_decimal_mark(line, field);
    }
    note_label(line);
  }

  /// If only some rows start with #, those may have been commented out.
  void note_label(const NumberedLine& line) {
    const bool marked = trim(line.text).starts_with('#');
    if (marked != marked_.value_or(marked)) {
      line.refuse(
          "and the first row differ in starting with #, which may mark a label or a comment; put "
          "a label in double quotes, or a space after the # of a comment");
    }
    marked_ = marked;
  }

  /// Where both marks occur, one must group thousands in a whole number, as in 1,234.
  void note_decimal_mark(const NumberedLine& line, std::string_view number) {
    const std::size_t at = find_decimal_mark(number);
    if (at == std::string_view::npos) return;
    if (decimal_mark_ != 0 && decimal_mark_ != number[at]) {
      line.refuse(
          "mixes decimal points and commas in the file; use one, and do not group thousands");
    }
    decimal_mark_ = number[at];
  }

  LineReader lines_;
  TextLayout layout_;
  std::optional<std::uint64_t> claimed_;
  std::uint64_t done_ = 0;
  char decimal_mark_ = 0;
  std::optional<bool> marked_;
  Fields fields_;
};

}  // namespace

Body open_delimited(ByteReader& bytes, FilePart part) {
  if (part.index > 0) return {DType::Float64};
  if (is_grid_csv(bytes.peek(ByteReader::kFirstBytes))) {
    throw FormatError("it is the CSV of a grid, not points; to use a grid again, store a .cgrid");
  }
  return {DType::Float64, std::nullopt, std::make_unique<DelimitedDecoder>(bytes)};
}

}  // namespace cistern::io
