#include "points/io/lzf_reader.hpp"

#include <lzf.h>

#include <algorithm>

#include "cistern/core/error.hpp"

// liblzf expands only whole blocks. A block is a list of commands, each either literal bytes or a
// copy of earlier output, so any run of them becomes a block of its own when the output before it
// is put in front as literals.
namespace cistern::io {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{64} << 10;
constexpr std::size_t kFarthestCopyBytes = 8192;
constexpr std::size_t kLongestLiteralBytes = 32;

struct Sizes {
  std::size_t packed_bytes = 0;
  std::size_t plain_bytes = 0;
};

/// The top three bits of a command are 0 for literals, or the length of a copy, with 7 for a
/// length that goes on in the next byte.
Sizes measure_command(std::string_view packed) {
  const std::size_t control = static_cast<unsigned char>(packed[0]);
  const std::size_t length = control >> 5;
  if (length == 0) return {control + 2, control + 1};
  if (length < 7) return {2, length + 2};
  return {3, length + 2 + static_cast<unsigned char>(packed[1])};
}

/// The commands at the start of `packed` that make up a piece, which is small in both forms.
Sizes measure_whole_commands(std::string_view packed) {
  Sizes total;
  while (packed.size() >= 2 && total.plain_bytes < 2 * kPieceBytes) {
    const Sizes command = measure_command(packed);
    if (command.packed_bytes > packed.size()) break;
    packed.remove_prefix(command.packed_bytes);
    total.packed_bytes += command.packed_bytes;
    total.plain_bytes += command.plain_bytes;
  }
  return total;
}

void append_literals(std::string& packed, std::string_view plain) {
  for (std::size_t at = 0; at < plain.size(); at += kLongestLiteralBytes) {
    const std::string_view run = plain.substr(at, kLongestLiteralBytes);
    packed += static_cast<char>(run.size() - 1);
    packed += run;
  }
}

bool expand(std::string_view packed, std::span<char> plain) {
  return lzf_decompress(packed.data(), static_cast<unsigned>(packed.size()), plain.data(),
                        static_cast<unsigned>(plain.size())) == plain.size();
}

[[noreturn]] void throw_damaged() {
  throw FormatError("the compressed data is damaged: it does not expand to the size it claims");
}

}  // namespace

LzfReader LzfReader::fork() const {
  LzfReader other(bytes_.fork(), packed_bytes_left_);
  other.plain_ = plain_;
  other.unread_bytes_ = unread_bytes_;
  return other;
}

std::string_view LzfReader::take(std::size_t size_bytes) {
  while (unread_bytes_ < size_bytes) expand_piece();
  const std::size_t start = plain_.size() - unread_bytes_;
  unread_bytes_ -= size_bytes;
  return std::string_view(plain_).substr(start, size_bytes);
}

void LzfReader::skip(std::uint64_t size_bytes) {
  while (size_bytes > 0)
    size_bytes -= take(std::min<std::uint64_t>(size_bytes, kPieceBytes)).size();
}

void LzfReader::require_end() const {
  if (packed_bytes_left_ != 0 || unread_bytes_ != 0) throw_damaged();
}

void LzfReader::expand_piece() {
  const std::size_t wanted_bytes = std::min(packed_bytes_left_, kPieceBytes);
  const Sizes piece = measure_whole_commands(bytes_.peek(wanted_bytes).substr(0, wanted_bytes));
  if (piece.packed_bytes == 0) throw_damaged();

  const std::size_t kept = std::min(plain_.size(), std::max(kFarthestCopyBytes, unread_bytes_));
  packed_.clear();
  append_literals(packed_, std::string_view(plain_).substr(plain_.size() - kept));
  packed_ += bytes_.take(piece.packed_bytes);
  plain_.resize(kept + piece.plain_bytes);
  if (!expand(packed_, plain_)) throw_damaged();
  packed_bytes_left_ -= piece.packed_bytes;
  unread_bytes_ += piece.plain_bytes;
}

}  // namespace cistern::io
