#include "points/io/numbers.hpp"
#include "points/io/text.hpp"
#include "points/io/text_layout.hpp"

namespace cistern::io {
namespace {

using SampleRows = std::vector<Fields>;

std::string_view unsigned_part(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  return number;
}

/// The first rows that have the right number of fields. Any other is refused when it is read.
SampleRows sample_rows(std::span<const NumberedLine> lines, const TextLayout& layout) {
  constexpr std::size_t kMostRows = 256;
  SampleRows rows;
  for (const NumberedLine& line : lines) {
    if (rows.size() == kMostRows) break;
    if (layout.passes_over(line.text)) continue;
    Fields fields = split_fields(line.text, layout.separator);
    if (fields.size() >= layout.least_fields) rows.push_back(std::move(fields));
  }
  return rows;
}

/// Whether 1,234 may be a whole number: every comma could group thousands, and other coordinates
/// have none. Fixed decimals would give all a comma, and free ones would not all have three digits.
bool may_group_thousands(const SampleRows& rows, const AxisColumns& axes) {
  bool grouped = false, whole = false;
  for (const Fields& row : rows) {
    for (const std::size_t column : axes) {
      const std::string_view number = unsigned_part(row[column]);
      const std::size_t comma = number.find(',');
      if (comma == std::string_view::npos) {
        if (number.size() > 3) return false;
        whole = whole || number != "0";
      } else {
        if (comma == 0 || comma > 3 || number.size() != comma + 4 || number[0] == '0') return false;
        grouped = true;
      }
    }
  }
  return grouped && whole;
}

/// Whether 1,5,2,5,3,5 may be three numbers.
bool may_split_decimals(const SampleRows& rows) {
  return std::ranges::all_of(rows, [](const Fields& row) {
    for (std::size_t i = 0; i < 6; ++i) {
      if (i >= row.size() || !is_digits(i % 2 == 0 ? unsigned_part(row[i]) : row[i])) return false;
    }
    return true;
  });
}

/// Whether 500 000.25 may be one number.
bool may_space_thousands(const SampleRows& rows) {
  return std::ranges::all_of(rows, [](const Fields& row) {
    const std::string_view first = unsigned_part(row[0]);
    return row.size() > 3 && first.size() <= 3 && is_digits(first) &&
           find_decimal_mark(row[1]) == 3 && is_digits(row[1].substr(0, 3));
  });
}

/// Whether the first column counts the rows, as the point numbers of a survey do.
bool may_be_numbered(const SampleRows& rows) {
  constexpr std::size_t kRowsThatMaySkip = 10;
  double last = -1;
  for (const Fields& row : rows) {
    if (row.size() < 4 || !is_digits(row[0]) || !parse_field(row[3])) return false;
    const double number = parse_field(row[0]).value_or(-1);
    if (number <= last || (last >= 0 && number != last + 1 && rows.size() < kRowsThatMaySkip)) {
      return false;
    }
    last = number;
  }
  return rows.size() >= 3;
}

/// Whether the first row is the 0,1,2 with which pandas heads columns that have no names.
bool may_number_columns(const SampleRows& rows) {
  for (std::size_t i = 0; i < rows[0].size(); ++i) {
    if (rows[0][i] != std::to_string(i)) return false;
  }
  return rows.size() > 1 && std::ranges::all_of(std::span(rows).subspan(1), [](const Fields& row) {
           return !is_digits(unsigned_part(row[0]));
         });
}

}  // namespace

void require_one_reading(std::span<const NumberedLine> lines, const TextLayout& layout) {
  constexpr std::size_t kManyColumns = 32;
  const NumberedLine& first = lines.front();
  if (trim(first.text).find_first_of("\r\n") != std::string_view::npos) {
    first.refuse("ends otherwise than line 1; save the file with one kind of line break");
  }
  const SampleRows rows = sample_rows(lines, layout);
  if (may_group_thousands(rows, layout.axes)) {
    first.refuse(
        "and those after it have commas that may mark decimals or thousands; save the numbers with "
        "decimal points and no grouping");
  }
  if (layout.named) return;
  const auto refuse_if = [&](bool doubtful, const std::string& doubt) {
    if (doubtful) first.refuse(doubt + "; give the file a header that names its columns");
  };
  refuse_if(layout.separator == ',' && may_split_decimals(rows),
            "may hold whole numbers, or fewer with decimal commas");
  refuse_if(layout.separator == ' ' && may_space_thousands(rows),
            "may have spaces within its numbers");
  refuse_if(may_be_numbered(rows), "may start with x, or with the number of its point");
  refuse_if(may_number_columns(rows), "may be a point, or the numbers of the columns");
  refuse_if(rows.size() <= 4 && layout.least_fields > kManyColumns, "may hold one point, or many");
}

}  // namespace cistern::io
