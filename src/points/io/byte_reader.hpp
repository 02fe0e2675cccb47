#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "points/io/input.hpp"

namespace cistern::io {

/// A window that slides over a file, so that reading needs little memory whatever the file's size.
class ByteReader {
 public:
  /// What is read at first, and after a seek: enough for most headers.
  static constexpr std::size_t kFirstBytes = std::size_t{4} << 10;
  /// What that grows to: small enough to be parsed from the cache.
  static constexpr std::size_t kChunkBytes = std::size_t{128} << 10;

  explicit ByteReader(Input& input, std::uint64_t position = 0)
      : input_(&input), end_position_(position) {}

  /// The bytes ahead: at least `size_bytes`, unless the file ends first. They stay valid until the
  /// next call that reads.
  std::string_view peek(std::size_t size_bytes) {
    if (ahead_.size() < size_bytes) fill(size_bytes);
    return ahead_;
  }

  /// Passes bytes that `peek` has shown.
  void advance(std::size_t size_bytes) { ahead_.remove_prefix(size_bytes); }

  /// These pass exactly so many bytes, and throw `FormatError` if the file ends first. `take_into`
  /// bypasses the window.
  std::string_view take(std::size_t size_bytes);
  void take_into(std::span<char> to);
  void skip(std::uint64_t size_bytes);

  std::uint64_t position() const { return end_position_ - ahead_.size() * unit_bytes(); }

  /// How much lies ahead. Nothing for a pipe.
  std::optional<std::uint64_t> remaining_bytes() const;

  /// Reads the rest of a pipe into memory, so that it serves as a file from here on.
  void make_seekable();

  /// Another reader of a seekable input, from the same place or from `position`.
  ByteReader fork() const { return fork(position()); }
  ByteReader fork(std::uint64_t position) const { return ByteReader(*input_, position); }

  /// From here on, gives one byte for each UTF-16 unit of the file. Only text may follow.
  void decode_utf16(std::endian order);
  bool decodes_utf16() const { return utf16_.has_value(); }

 private:
  std::size_t unit_bytes() const { return utf16_ ? 2 : 1; }
  void fill(std::size_t size_bytes);
  std::size_t read(std::span<char> to);

  Input* input_;
  std::uint64_t end_position_;  // Of `ahead_`.
  bool at_end_ = false;
  std::optional<std::endian> utf16_;
  std::size_t step_bytes_ = kFirstBytes;
  std::unique_ptr<char[]> window_;
  std::size_t window_bytes_ = 0;
  std::string_view ahead_;  // What is unread in `window_`.
};

/// Turns UTF-16 into ASCII in place, with '?' for any other character, and returns the new size.
std::size_t narrow_utf16(std::span<char> text, std::endian order);

}  // namespace cistern::io
