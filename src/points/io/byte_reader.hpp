#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "os/input_file.hpp"

namespace cistern::io {

/// A window that slides over a file, so that reading needs little memory whatever the file's size.
class ByteReader {
 public:
  /// What is read at a time: small enough to be parsed from the cache.
  static constexpr std::size_t kChunkBytes = std::size_t{256} << 10;

  explicit ByteReader(const std::filesystem::path& path) : file_(path) {}

  /// The bytes ahead: at least `size_bytes`, unless the file ends first. They stay valid until the
  /// next `peek`, `take` or `remaining_bytes`.
  std::string_view peek(std::size_t size_bytes) {
    if (ahead_.size() < size_bytes) fill(size_bytes);
    return ahead_;
  }

  /// Passes bytes that `peek` has shown.
  void advance(std::size_t size_bytes) { ahead_.remove_prefix(size_bytes); }

  /// Passes and returns exactly `size_bytes`. Throws `FormatError` if the file ends first.
  std::string_view take(std::size_t size_bytes);

  /// How much lies ahead. To learn that of a pipe, the rest of it is read into memory.
  std::uint64_t remaining_bytes();

  /// From here on, gives one byte for each UTF-16 unit of the file.
  void decode_utf16(std::endian order);
  bool decodes_utf16() const { return utf16_.has_value(); }

 private:
  void fill(std::size_t size_bytes);

  os::InputFile file_;
  std::uint64_t file_position_ = 0;
  bool at_end_ = false;
  std::optional<std::endian> utf16_;
  std::string window_;
  std::string_view ahead_;  // The unread end of `window_`.
};

/// Turns UTF-16 into ASCII in place, with '?' for any other character, and returns the new size.
std::size_t narrow_utf16(std::span<char> text, std::endian order);

}  // namespace cistern::io
