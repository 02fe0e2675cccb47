#include "points/io/numbers.hpp"

#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// Removes the first of `prefixes` that starts `text`, and returns whether one did.
bool remove_any(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  const auto found =
      std::ranges::find_if(prefixes, [&](auto start) { return text.starts_with(start); });
  if (found != prefixes.end()) text.remove_prefix(found->size());
  return found != prefixes.end();
}

/// Appends the sign and digits before a decimal mark. False unless any groups are of three.
bool append_whole_part(std::string_view text, char decimal_mark, std::string& to) {
  constexpr std::string_view kMinus = "\xE2\x88\x92", kNoBreak = "\xC2\xA0",
                             kNarrow = "\xE2\x80\xAF";
  if (!remove_any(text, {"+"}) && remove_any(text, {"-", kMinus})) to += '-';
  for (bool first = true;; first = false) {
    const std::string_view group = text.substr(0, text.find_first_not_of("0123456789"));
    to += group;
    text.remove_prefix(group.size());
    if (!first && group.size() != 3) return false;
    if (text.empty()) return true;
    if (group.empty() || group.size() > 3) return false;
    if (!remove_any(text, {decimal_mark == '.' ? "," : ".", "'", kNoBreak, kNarrow})) return false;
  }
}

}  // namespace

std::optional<double> parse_field(std::string_view field) {
  if (const std::optional<double> value = parse_real<double>(field)) return value;
  std::string plain;
  const std::size_t mark = find_decimal_mark(field);
  const bool marked = mark != std::string_view::npos;
  if (marked && !is_digits(field.substr(mark + 1, 1))) return std::nullopt;
  if (!append_whole_part(field.substr(0, mark), marked ? field[mark] : '.', plain))
    return std::nullopt;
  if (marked) plain.append(1, '.').append(field.substr(mark + 1));
  return parse_real<double>(plain);
}

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

}  // namespace cistern::io
