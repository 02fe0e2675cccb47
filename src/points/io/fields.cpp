#include "points/io/fields.hpp"

#include "points/io/text.hpp"

namespace cistern::io {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Where the quote that starts `text` is closed. A doubled quote stands for itself.
std::size_t find_closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

/// Such as #N/A, #DIV/0! and #NAME?, in any language, or the #### of a narrow column.
bool is_spreadsheet_error(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(kSeparators));
  const std::string_view rest = line.substr(cell.size());
  if (cell.find_first_not_of('#') == kNowhere) {
    return cell.size() > 3 && rest.find_first_not_of(";|\t, +-.0123456789") == kNowhere &&
           rest.find_first_of("0123456789") != kNowhere;
  }
  if (is_among(cell, {"#N/A", "#NV", "#N/D", "#N/B"})) return true;
  return (cell.ends_with('!') || cell.ends_with('?')) &&
         std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool split_fields(std::string_view line, char separator, Fields& fields) {
  const bool spaced = separator == ' ';
  fields.clear();
  for (std::size_t start = 0; start <= line.size();) {
    while (start < line.size() && is_space(line[start]) && (spaced || line[start] != separator)) {
      ++start;
    }
    if (spaced && start == line.size()) break;
    const std::string_view rest = line.substr(start);
    const bool quoted = rest.starts_with('"');
    const std::size_t closing = quoted ? find_closing_quote(rest) : 0;
    if (closing == kNowhere) return false;
    std::size_t end = closing;
    while (end < rest.size() && (spaced ? !is_space(rest[end]) : rest[end] != separator)) ++end;
    const std::string_view field = trim(rest.substr(0, end));
    fields.push_back(quoted && field.size() == closing + 1 ? trim(field.substr(1, closing - 1))
                                                           : field);
    start += end + 1;
  }
  return true;
}

Fields split_fields(std::string_view line, char separator) {
  Fields fields;
  if (!split_fields(line, separator, fields)) fields.clear();
  return fields;
}

std::size_t count_filled(const Fields& fields) {
  std::size_t count = fields.size();
  while (count > 0 && fields[count - 1].empty()) --count;
  return count;
}

bool is_blank_row(std::string_view line) {
  return std::ranges::all_of(
      line, [](char c) { return is_space(c) || c == ',' || c == ';' || c == '|' || c == '"'; });
}

std::optional<std::string_view> comment_text(std::string_view line) {
  line = trim(line);
  const bool marked = line.starts_with('#') ? !is_spreadsheet_error(line)
                                            : line.starts_with("//") || line.starts_with('%');
  if (!marked) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of("#/%"), line.size()));
}

}  // namespace cistern::io
