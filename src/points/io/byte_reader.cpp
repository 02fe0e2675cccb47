#include "points/io/byte_reader.hpp"

#include <algorithm>

#include "cistern/core/error.hpp"

namespace cistern::io {
namespace {

[[noreturn]] void throw_truncated() {
  throw FormatError("the file is truncated: it ends before the data that its header claims");
}

}  // namespace

std::size_t narrow_utf16(std::span<char> text, std::endian order) {
  const std::size_t low = order == std::endian::little ? 0 : 1;
  for (std::size_t unit = 0; unit < text.size() / 2; ++unit) {
    text[unit] = text[2 * unit + 1 - low] == 0 ? text[2 * unit + low] : '?';
  }
  return text.size() / 2;
}

std::string_view ByteReader::take(std::size_t size_bytes) {
  const std::string_view bytes = peek(size_bytes).substr(0, size_bytes);
  if (bytes.size() < size_bytes) throw_truncated();
  advance(size_bytes);
  return bytes;
}

void ByteReader::take_into(std::span<char> to) {
  if (to.size() < kFirstBytes) peek(to.size());  // Not worth a system call of its own.
  const std::size_t copied = ahead_.copy(to.data(), to.size());
  advance(copied);
  if (copied + read(to.subspan(copied)) < to.size()) throw_truncated();
}

void ByteReader::skip(std::uint64_t size_bytes) {
  const std::optional<std::uint64_t> remaining = remaining_bytes();
  if (!remaining || size_bytes <= ahead_.size()) {
    while (size_bytes > 0)
      size_bytes -= take(std::min<std::uint64_t>(size_bytes, kChunkBytes)).size();
    return;
  }
  if (size_bytes > *remaining) throw_truncated();
  end_position_ = position() + size_bytes;
  ahead_ = {};
  step_bytes_ = kFirstBytes;
}

std::optional<std::uint64_t> ByteReader::remaining_bytes() const {
  const std::optional<std::uint64_t> size_bytes = input_->size_bytes();
  if (!size_bytes) return std::nullopt;
  return ahead_.size() + (*size_bytes - std::min(*size_bytes, end_position_)) / unit_bytes();
}

void ByteReader::make_seekable() {
  if (!input_->size_bytes()) input_->hold(position(), ahead_);
}

void ByteReader::decode_utf16(std::endian order) {
  utf16_ = order;
  std::char_traits<char>::move(window_.get(), ahead_.data(), ahead_.size());
  ahead_ = {window_.get(), narrow_utf16({window_.get(), ahead_.size()}, order)};
}

void ByteReader::fill(std::size_t size_bytes) {
  if (at_end_) return;
  const std::size_t kept = ahead_.size();
  const std::size_t wanted = std::max(size_bytes - kept, step_bytes_) * unit_bytes();
  step_bytes_ = std::min(2 * step_bytes_, kChunkBytes / 2);
  if (kept + wanted > window_bytes_) {
    const std::size_t larger_bytes = std::max(kept + wanted, 2 * window_bytes_);
    auto larger = std::make_unique_for_overwrite<char[]>(larger_bytes + 1);
    ahead_.copy(larger.get(), kept);
    window_ = std::move(larger);
    window_bytes_ = larger_bytes;
  } else {
    std::char_traits<char>::move(window_.get(), ahead_.data(), kept);
  }
  char* space = window_.get() + kept;
  const std::size_t count = read({space, wanted});
  ahead_ = {window_.get(), kept + (utf16_ ? narrow_utf16({space, count}, *utf16_) : count)};
  window_[kept + count] = 0;  // The `from_chars` of libstdc++ may search for a terminator.
}

std::size_t ByteReader::read(std::span<char> to) {
  if (at_end_) return 0;
  const std::size_t count = input_->read(end_position_, to);
  end_position_ += count;
  at_end_ = count < to.size();
  return count;
}

}  // namespace cistern::io
