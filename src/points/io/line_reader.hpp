#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "points/io/byte_reader.hpp"

namespace cistern::io {

/// Reads the text at a reader's position, line by line. It passes no byte beyond a line's end, so
/// binary data may follow.
class LineReader {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

  explicit LineReader(ByteReader& bytes);

  /// The next line that is neither blank nor a # comment, valid until the reader is used again.
  std::optional<std::string_view> next();

  /// Likewise, the next line whatever it holds, with its indentation.
  std::optional<std::string_view> next_of_any_kind();

  /// The number of the line that was last given, from 1.
  std::uint64_t line_number() const { return line_number_; }

  /// Whether that line stopped at the end of the file, with no line break.
  bool unterminated() const { return unterminated_; }

  char terminator() const { return terminator_; }
  ByteReader& bytes() { return bytes_; }

 private:
  ByteReader& bytes_;
  char terminator_;
  std::uint64_t line_number_ = 0;
  bool unterminated_ = false;
};

}  // namespace cistern::io
