#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "points/io/byte_reader.hpp"

namespace cistern::io {

/// Expands a block of LZF data piece by piece, so that neither form is ever whole in memory.
/// liblzf expands only whole blocks, and has no package for Windows.
class LzfReader {
 public:
  /// The longest copy that LZF can express gives 264 bytes for 3.
  static constexpr std::uint64_t kMaxExpansion = 88;

  LzfReader(ByteReader bytes, std::size_t packed_bytes)
      : bytes_(std::move(bytes)), packed_bytes_left_(packed_bytes) {}

  /// Another reader that goes on from the same place.
  LzfReader fork() const;

  /// The next expanded bytes, valid until the next call. Throws `FormatError` if they are missing.
  std::string_view take(std::size_t size_bytes);
  void skip(std::uint64_t size_bytes);

  /// Throws `FormatError` if the block holds more than was taken.
  void require_end() const;

 private:
  void expand_piece();

  ByteReader bytes_;
  std::size_t packed_bytes_left_;
  std::string plain_;
  std::size_t unread_bytes_ = 0;  // At the end of `plain_`.
};

}  // namespace cistern::io
