#include "points/io/titles.hpp"

#include "points/io/numbers.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// Such as "1.5x 2.5y 3.5z".
bool is_mostly_digits(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t\"+-.");
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  return start != std::string_view::npos && is_digits(line.substr(start, 1)) &&
         std::ranges::count_if(lowercase(line), is_letter) <= 3;
}

bool resembles_row(const Fields& fields, std::size_t columns) {
  const std::size_t numbers = std::ranges::count_if(fields, is_number);
  const std::size_t filled = count_filled(fields);
  if (numbers == 0) return false;
  return is_number(fields[0]) || 2 * numbers > filled || (numbers > 1 && filled == columns);
}

}  // namespace

void require_title(const NumberedLine& line, char separator, std::size_t columns) {
  const auto splits_as_row = [&](char any) {
    return resembles_row(split_fields(line.text, any), columns);
  };
  if (is_mostly_digits(line.text) || std::ranges::any_of(kSeparators, splits_as_row)) {
    line.refuse("is not a row with three coordinates; correct it, or start a title with #");
  }
  if (names_other_columns(line.text, separator, columns)) {
    line.refuse(
        "seems to be a header, but does not name x, y and z once each; rename its columns, or "
        "start a title with #");
  }
}

void require_remark(const NumberedLine& comment, char separator, std::size_t columns) {
  const std::string_view text = comment_text(comment.text).value_or("");
  const Fields fields = split_fields(text, separator);
  if (count_filled(fields) == columns && std::ranges::none_of(fields, is_number) &&
      names_other_columns(text, separator, columns)) {
    comment.refuse(
        "seems to be a header, but does not name x, y and z once each; rename its columns");
  }
}

}  // namespace cistern::io
