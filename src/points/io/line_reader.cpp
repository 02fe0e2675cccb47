#include "points/io/line_reader.hpp"

#include "cistern/core/error.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// CR if that alone ends the first line, or else LF; a CR before an LF is then mere white space.
char find_terminator(ByteReader& bytes) {
  for (std::size_t size = ByteReader::kFirstBytes; size <= LineReader::kMaxLineBytes; size *= 2) {
    const std::string_view text = bytes.peek(size);
    const std::size_t after_returns = text.find_first_not_of('\r', text.find_first_of("\r\n"));
    if (after_returns != std::string_view::npos) return text[after_returns] == '\n' ? '\n' : '\r';
    if (text.size() < size) break;
  }
  return '\n';
}

}  // namespace

LineReader::LineReader(ByteReader& bytes) : bytes_(bytes), terminator_(find_terminator(bytes)) {}

std::optional<std::string_view> LineReader::next() {
  while (const std::optional<std::string_view> line = next_of_any_kind()) {
    std::size_t start = 0;
    while (start < line->size() && is_space((*line)[start])) ++start;
    if (start < line->size() && (*line)[start] != '#') return line->substr(start);
  }
  return std::nullopt;
}

std::optional<std::string_view> LineReader::next_of_any_kind() {
  std::size_t searched = 0;
  while (searched <= kMaxLineBytes) {
    const std::string_view ahead = bytes_.peek(searched + 1);
    if (ahead.empty()) return std::nullopt;
    const std::size_t end = ahead.find(terminator_, searched);
    unterminated_ = ahead.size() == searched;
    if (end != std::string_view::npos || unterminated_) {
      bytes_.advance(unterminated_ ? ahead.size() : end + 1);
      ++line_number_;
      return ahead.substr(0, end);
    }
    searched = ahead.size();
  }
  throw FormatError("line ", line_number_ + 1, " is longer than the limit of ", kMaxLineBytes >> 20,
                    " MiB; the file is damaged, or is not text");
}

}  // namespace cistern::io
