#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cistern::io {

/// Ctrl-Z counts, because DOS tools end a text with it.
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a'; }

/// Removes the first word from `text` and returns it. Empty if there is none.
inline std::string_view next_word(std::string_view& text) {
  std::size_t start = 0;
  while (start < text.size() && is_space(text[start])) ++start;
  std::size_t end = start;
  while (end < text.size() && !is_space(text[end])) ++end;
  const std::string_view word(text.data() + start, end - start);
  text.remove_prefix(end);
  return word;
}

std::vector<std::string> split_words(std::string_view text);

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Changes ASCII letters only, whatever the locale.
std::string lowercase(std::string_view text);

/// Bytes of a file, made fit for a message: in quotes, short, and printable.
std::string quote(std::string_view bytes);

/// Reads digits. Throws `FormatError`, in the name of `what`, for anything else.
std::uint64_t parse_count(std::string_view word, std::string_view what);

/// The `float` or `double` nearest to `word`, or nothing if that is not a number.
template <class Real>
std::optional<Real> parse_real(std::string_view word);

}  // namespace cistern::io
