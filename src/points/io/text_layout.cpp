#include "points/io/text_layout.hpp"

#include "cistern/core/error.hpp"
#include "points/io/numbers.hpp"
#include "points/io/text.hpp"
#include "points/io/titles.hpp"

namespace cistern::io {
namespace {

/// Such as "#12,1.5,2.5,3.5" or "#ff0000 1.5 2.5 3.5", where the first column is no coordinate.
bool is_labelled_row(std::string_view line, char separator, const AxisColumns& axes) {
  line = trim(line);
  if (line.size() < 2 || line[0] != '#' || is_space(line[1])) return false;
  const Fields fields = split_fields(line, separator);
  return std::ranges::all_of(axes, [&](std::size_t column) {
    return column > 0 && column < fields.size() && is_number(fields[column]);
  });
}

/// What stands above the first row.
class Preamble {
 public:
  /// Takes the next line, or returns its separator if it is the first row.
  std::optional<char> add(const NumberedLine& line) {
    if (is_blank_row(line.text)) return std::nullopt;
    if (header_ && is_labelled_row(line.text, header_->separator, header_->axes)) {
      return header_->separator;
    }
    if (const std::optional<std::string_view> comment = comment_text(line.text)) {
      const std::size_t label = comment->find(": ");  // As in "# Columns: x y z".
      if (!header_ || commented_) add_header({comment->substr(label + 1), line.number}, true);
      last_comment_ = line;
    } else if (const std::optional<char> separator = separator_of_row(line.text)) {
      return separator;
    } else if (const auto count = parse_count_line(line.text); count && !count_) {
      count_ = count;
    } else if (!add_directive(line.text) && !add_header(line, false)) {
      if (header_ && is_units_row(line.text, header_->separator)) return std::nullopt;
      if (header_ && !commented_) return header_->separator;  // A row, if a faulty one.
      titles_.push_back(line);
    }
    return std::nullopt;
  }

  TextLayout layout_from(const NumberedLine& row, char separator) const {
    const Fields fields = split_fields(row.text, separator);
    TextLayout layout{row.number, separator, kFirstColumns, count_filled(fields), fields.size()};
    layout.count = count_;
    layout.named = header_ && !is_mere_remark(separator, layout.least_fields);
    for (const NumberedLine& title : titles_) require_title(title, separator, layout.least_fields);
    if (!header_) require_remark(last_comment_, separator, layout.least_fields);
    if (!layout.named) return layout;
    layout.axes = header_->axes;
    if (header_->may_be_title && !fields.empty() && is_number(fields[0]) &&
        find_decimal_mark(fields[0]) != std::string_view::npos) {
      header_line_.refuse(
          "may be a title above x, y and z, or name another column before them; remove it, or put "
          "commas between its names");
    }
    // Between spaces, a later name may have several words.
    if (header_->separator == ' ' && header_->filled > layout.least_fields &&
        layout.least_fields >= 3 && std::ranges::max(layout.axes) == 2) {
      return layout;
    }
    layout.least_fields = header_->filled;
    layout.most_fields = header_->all;
    return layout;
  }

  TextLayout layout_without_rows(std::uint64_t end_line) const {
    if (!titles_.empty() || (!header_ && !count_)) {
      throw FormatError(
          "it is text, but has no row that starts with three numbers; if its coordinates are in "
          "other columns, give it a header with x, y and z",
          titles_.empty() ? "" : " (it starts " + quote(titles_[0].text) + ")");
    }
    return {.first_line = end_line, .count = count_};
  }

 private:
  /// Whether the header is a comment that speaks of x, y and z, but not of so many columns.
  bool is_mere_remark(char separator, std::size_t columns) const {
    if (!commented_ || header_->filled == columns) return false;
    if (columns == 3) return std::ranges::is_sorted(header_->axes);
    return header_->axes == kFirstColumns && separator != ',';
  }

  std::optional<char> separator_of_row(std::string_view line) const {
    std::string separators(separators_);
    if (header_ && header_->separator != ' ')
      separators.insert(separators.begin(), header_->separator);
    for (const char separator : separators) {
      const Fields fields = split_fields(line, separator);
      const auto numbers = std::span(fields).first(
          header_ ? fields.size() : std::min<std::size_t>(3, fields.size()));
      // Tabs that align columns leave empty fields, which a header of tabs would have too.
      const bool aligned = separator == '\t' && header_ && count_filled(fields) > header_->all;
      if (!aligned && std::ranges::count_if(numbers, is_number) >= 3) return separator;
    }
    return std::nullopt;
  }

  /// Excel's way to name the separator.
  bool add_directive(std::string_view line) {
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.size() < 5 || lowercase(line.substr(0, 4)) != "sep=" ||
        !is_blank_row(line.substr(5))) {
      return false;
    }
    separators_ = line.substr(4, 1);
    return true;
  }

  bool add_header(const NumberedLine& line, bool commented) {
    const std::optional<ColumnNames> names = parse_column_names(line.text);
    if (!names) return false;
    header_line_ = line;
    header_ = names;
    commented_ = commented;
    titles_.clear();
    return true;
  }

  std::string_view separators_ = kSeparators;
  std::optional<ColumnNames> header_;
  NumberedLine header_line_;
  bool commented_ = false;
  std::optional<std::uint64_t> count_;
  NumberedLine last_comment_;
  std::vector<NumberedLine> titles_;  // Since the header, if there is one.
};

}  // namespace

void NumberedLine::refuse(std::string_view fault) const {
  throw FormatError("line ", number, " (", quote(trim(text)), ") ", fault);
}

bool TextLayout::passes_over(std::string_view line) const {
  return is_blank_row(line) || (comment_text(line) && !is_labelled_row(line, separator, axes));
}

std::optional<std::uint64_t> parse_count_line(std::string_view line) {
  line = trim(line);
  const std::string_view word = line.substr(0, line.find_first_of(kSeparators));
  if (!is_digits(word) || !is_blank_row(line.substr(word.size()))) return std::nullopt;
  return parse_count(word, "the number of points");
}

TextLayout find_text_layout(std::span<const NumberedLine> lines) {
  Preamble preamble;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (const std::optional<char> separator = preamble.add(lines[i])) {
      const TextLayout layout = preamble.layout_from(lines[i], *separator);
      require_one_reading(lines.subspan(i), layout);
      return layout;
    }
  }
  return preamble.layout_without_rows(lines.size() + 1);
}

}  // namespace cistern::io
