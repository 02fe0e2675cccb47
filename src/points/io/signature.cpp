#include "points/io/signature.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "points/io/byte_reader.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

Signature read_encoding(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) return {.byte_order_mark_bytes = 3};
  if (start.starts_with("\xFF\xFE"))
    return {.byte_order_mark_bytes = 2, .utf16 = std::endian::little};
  if (start.starts_with("\xFE\xFF")) return {.byte_order_mark_bytes = 2, .utf16 = std::endian::big};
  // Without a mark, UTF-16 shows in the zero half of each ASCII character.
  if (start.size() >= 4 && start[1] == 0 && start[3] == 0) return {.utf16 = std::endian::little};
  if (start.size() >= 4 && start[0] == 0 && start[2] == 0) return {.utf16 = std::endian::big};
  return {};
}

std::string first_word_past_comments(std::string_view text) {
  std::string_view word = next_word(text);
  while (word.starts_with('#')) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    word = next_word(text);
  }
  return lowercase(word);
}

bool starts_pcd(std::string_view word) { return is_among(word, {"version", "fields", "columns"}); }

bool has_pcd_data_line(std::string_view text) {
  for (std::string_view word = next_word(text); !word.empty(); word = next_word(text)) {
    if (lowercase(word) != "data") continue;
    const std::string form = lowercase(next_word(text));
    if (form == "ascii" || form.starts_with("binary")) return true;
  }
  return false;
}

bool has_controls(std::string_view text) {
  return std::ranges::any_of(
      text, [](unsigned char c) { return c < ' ' && !is_space(static_cast<char>(c)); });
}

/// Text is mostly ASCII. A few bytes are too few to tell.
bool looks_like_text(std::string_view text) {
  constexpr std::size_t kLeastBytes = 16;
  const auto is_wide = [](unsigned char c) { return c > '~'; };
  // Round numbers in binary can pass for UTF-16 of nothing but '?', so look for spacing too.
  return text.size() >= kLeastBytes && std::ranges::any_of(text, is_space) &&
         std::ranges::count_if(text, is_wide) < std::ssize(text) / 10;
}

Content classify(std::string_view text) {
  const std::string word = first_word_past_comments(text);
  if (word == "ply") return Content::Ply;
  // The title of a table may start with such a word too.
  if (starts_pcd(word) && has_pcd_data_line(text)) return Content::Pcd;
  if (text.starts_with("# .PCD")) return Content::Pcd;
  if (has_controls(text)) return Content::OtherBinary;
  return looks_like_text(text) ? Content::OtherText : Content::Printable;
}

}  // namespace

Signature read_signature(std::string_view start) {
  if (start.starts_with("LASF")) return {Content::Las};
  Signature signature = read_encoding(start);
  std::string text(start.substr(signature.byte_order_mark_bytes));
  if (signature.utf16) text.resize(narrow_utf16(text, *signature.utf16));
  signature.content = classify(text);
  if (signature.content == Content::OtherText || signature.content == Content::Printable) {
    signature.tentative =
        text.find('#') != std::string::npos || starts_pcd(first_word_past_comments(text));
  }
  return signature;
}

std::optional<std::string_view> foreign_format(std::string_view start) {
  using Known = std::pair<std::string_view, std::string_view>;
  constexpr auto kKnown = std::to_array<Known>({
      {"\x89"
       "CGRID",
       "a .cgrid map, which holds no points; only a map is built from it, and not through a pipe"},
      {"ASTM-E57", "an E57 file; convert it to PCD or PLY"},
      {"CCB2", "a CloudCompare project; export its cloud as PCD or PLY"},
      {"\x93NUMPY", "a NumPy array; save its points as PCD or PLY"},
      {"ncols ", "an Esri raster; export its cells as XYZ"},
      {"NCOLS ", "an Esri raster; export its cells as XYZ"},
      {"OFF\n", "an OFF mesh; convert it to PLY"},
      {"#ROSBAG", "a ROS bag; export its scans as PCD"},
      {"\x89MCAP", "an MCAP recording; export its scans as PCD"},
      {"\x1F\x8B\x08", "compressed with gzip; unpack it first"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
      {"PK\x03\x04", "a zip archive; unpack it first"},
      {"version https://git-lfs", "a Git LFS pointer; fetch its data with 'git lfs pull'"},
  });
  for (const auto& [magic, description] : kKnown) {
    if (start.starts_with(magic)) return description;
  }
  return std::nullopt;
}

}  // namespace cistern::io
