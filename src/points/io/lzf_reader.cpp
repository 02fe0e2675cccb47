#include "points/io/lzf_reader.hpp"

#include <algorithm>
#include <span>

#include "cistern/core/error.hpp"

// A block of LZF is a list of commands. The top three bits of a command's first byte are 0 for
// literal bytes, which follow. Otherwise they give the length of a copy of earlier output, with 7
// for a length that goes on in the next byte, and the other bits begin its distance.
namespace cistern::io {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{64} << 10;
constexpr std::size_t kFarthestCopyBytes = 8192;
constexpr std::size_t kLongestCopyBytes = 3 * LzfReader::kMaxExpansion;

[[noreturn]] void throw_damaged() {
  throw FormatError("the compressed data is damaged: it does not expand to the size it claims");
}

/// Expands whole commands to `plain` from `filled` on, while any is sure to fit. Gives the rest.
std::string_view expand(std::string_view packed, std::span<char> plain, std::size_t& filled) {
  const auto byte = [&](std::size_t at) -> std::size_t {
    return static_cast<unsigned char>(packed[at]);
  };
  char* to = plain.data() + filled;
  for (const char* last = plain.last(kLongestCopyBytes).data(); !packed.empty() && to <= last;) {
    const std::size_t kind = byte(0) >> 5;
    const std::size_t command_bytes = kind == 0 ? byte(0) + 2 : kind < 7 ? 2 : 3;
    if (command_bytes > packed.size()) break;
    if (kind == 0) {
      to = std::copy_n(&packed[1], command_bytes - 1, to);
    } else {
      const std::size_t length = 2 + kind + (kind == 7 ? byte(1) : 0);
      const std::size_t distance = 1 + ((byte(0) & 31) << 8 | byte(command_bytes - 1));
      if (std::cmp_greater(distance, to - plain.data())) throw_damaged();
      // Byte by byte, since a copy may repeat what it has just written.
      for (const char* end = to + length; to != end; ++to) *to = *(to - distance);
    }
    packed.remove_prefix(command_bytes);
  }
  filled = to - plain.data();
  return packed;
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
  std::size_t filled = std::min(plain_.size(), std::max(kFarthestCopyBytes, unread_bytes_));
  const std::size_t kept = filled;
  plain_.erase(0, plain_.size() - kept);
  plain_.resize(kept + kPieceBytes);

  const std::size_t wanted_bytes = std::min(packed_bytes_left_, kPieceBytes);
  const std::string_view packed = bytes_.peek(wanted_bytes).substr(0, wanted_bytes);
  const std::size_t used_bytes = packed.size() - expand(packed, plain_, filled).size();
  if (used_bytes == 0) throw_damaged();
  bytes_.take(used_bytes);
  plain_.resize(filled);
  packed_bytes_left_ -= used_bytes;
  unread_bytes_ += filled - kept;
}

}  // namespace cistern::io
