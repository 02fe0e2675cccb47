#include "points/io/text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>

#include "cistern/core/error.hpp"

namespace cistern::io {
namespace {

template <class Number>
std::errc parse_whole_word(std::string_view word, Number& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  return stop == end ? error : std::errc::invalid_argument;
}

/// Older Microsoft runtimes print what is not finite as 1.#INF, -1.#IND or 1.#QNAN.
bool is_microsoft_non_finite(std::string_view word) {
  return word.starts_with("1.#") || word.starts_with("-1.#");
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (std::string_view word = next_word(text); !word.empty(); word = next_word(text)) {
    words.emplace_back(word);
  }
  return words;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string quote(std::string_view bytes) {
  constexpr std::size_t kMaxBytes = 60;
  std::string text = "'";
  for (const unsigned char byte : bytes.substr(0, kMaxBytes)) {
    const bool printable = byte >= ' ' && byte <= '~';
    text += printable ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return text + (bytes.size() > kMaxBytes ? "...'" : "'");
}

std::uint64_t parse_count(std::string_view word, std::string_view what) {
  std::uint64_t count = 0;
  if (parse_whole_word(word, count) != std::errc()) {
    throw FormatError(std::string(what), " is ", quote(word), ", which is not a count");
  }
  return count;
}

template <class Real>
std::optional<Real> parse_real(std::string_view word) {
  Real value = 0;
  const std::errc error = parse_whole_word(word, value);
  if (error == std::errc()) return value;
  // What is too large or too small for `Real` rounds to infinity or zero, as it would in binary.
  if (long double wide = 0;
      error == std::errc::result_out_of_range && parse_whole_word(word, wide) == std::errc()) {
    return static_cast<Real>(wide);
  }
  if (is_microsoft_non_finite(word)) return std::numeric_limits<Real>::quiet_NaN();
  return std::nullopt;
}

template std::optional<float> parse_real(std::string_view word);
template std::optional<double> parse_real(std::string_view word);

}  // namespace cistern::io
