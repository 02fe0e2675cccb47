#include "points/io/byte_reader.hpp"

#include <algorithm>

#include "cistern/core/error.hpp"

namespace cistern::io {

std::size_t narrow_utf16(std::span<char> text, std::endian order) {
  const std::size_t low = order == std::endian::little ? 0 : 1;
  for (std::size_t unit = 0; unit < text.size() / 2; ++unit) {
    text[unit] = text[2 * unit + 1 - low] == 0 ? text[2 * unit + low] : '?';
  }
  return text.size() / 2;
}

std::string_view ByteReader::take(std::size_t size_bytes) {
  const std::string_view bytes = peek(size_bytes).substr(0, size_bytes);
  if (bytes.size() < size_bytes) {
    throw FormatError("the file is truncated: it ends before the data that its header claims");
  }
  advance(size_bytes);
  return bytes;
}

std::uint64_t ByteReader::remaining_bytes() {
  if (const std::optional<std::uint64_t> size_bytes = file_.size_bytes()) {
    const std::uint64_t unread = *size_bytes - std::min(*size_bytes, file_position_);
    return ahead_.size() + (utf16_ ? unread / 2 : unread);
  }
  while (!at_end_) fill(ahead_.size() + kChunkBytes);
  return ahead_.size();
}

void ByteReader::decode_utf16(std::endian order) {
  utf16_ = order;
  window_.erase(0, window_.size() - ahead_.size());
  window_.resize(narrow_utf16(window_, order));
  ahead_ = window_;
}

void ByteReader::fill(std::size_t size_bytes) {
  if (at_end_) return;
  const std::size_t kept = ahead_.size();
  const std::size_t wanted = std::max(size_bytes - kept, kChunkBytes) * (utf16_ ? 2 : 1);
  std::char_traits<char>::move(window_.data(), ahead_.data(), kept);
  window_.resize(kept + wanted);

  const std::span<char> space = std::span(window_).subspan(kept);
  const std::size_t count = file_.read(space);
  file_position_ += count;
  at_end_ = count < wanted;
  window_.resize(kept + (utf16_ ? narrow_utf16(space.first(count), *utf16_) : count));
  ahead_ = window_;
}

}  // namespace cistern::io
