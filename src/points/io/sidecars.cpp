#include "points/io/sidecars.hpp"

#include <set>

#include "points/io/column_names.hpp"
#include "points/io/file_names.hpp"
#include "points/io/numbers.hpp"
#include "points/io/point_file.hpp"
#include "points/io/signature.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// Whether a file has one of the names that notes and poses are given.
bool has_sidecar_name(const std::filesystem::path& file) {
  const std::string stem = lowercase(file.stem().string());
  const std::string last_word = stem.substr(stem.find_last_of("_-. ") + 1);
  return stem.starts_with("readme") ||
         is_among(last_word, {"license", "licence", "changelog", "notes", "metadata", "md5sums",
                              "sha256sums", "checksums", "poses", "traj", "trajectory", "times",
                              "timestamps", "calib", "gcp", "gcps"});
}

std::string first_text_of(const std::filesystem::path& file) {
  Input input(file);
  ByteReader bytes(input);
  const Signature signature = read_signature(bytes.peek(ByteReader::kFirstBytes));
  bytes.advance(signature.byte_order_mark_bytes);
  if (signature.utf16) bytes.decode_utf16(*signature.utf16);
  return std::string(bytes.peek(4 * ByteReader::kFirstBytes));
}

bool has_three_numbers(std::string_view line) {
  return std::ranges::any_of(kSeparators, [&](char separator) {
    return std::ranges::count_if(split_fields(line, separator), is_number) >= 3;
  });
}

/// Among tiles of other formats, text is one only if it has rows of numbers beneath x, y and z.
bool is_text_tile(const std::filesystem::path& file, bool among_others) try {
  constexpr std::size_t kRowsOfAMatrix = 4;
  const std::string start = first_text_of(file);
  if (is_grid_csv(start)) return false;
  if (!among_others) return true;
  std::size_t rows = 0, others = 0;
  bool named = false;
  for (std::string_view text = start; !text.empty();) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::optional<std::string_view> comment = comment_text(line);
    if (!comment && has_three_numbers(line)) {
      ++rows;
    } else if (rows == 0) {
      named = named || parse_column_names(comment.value_or(line));
    } else if (!comment && !is_blank_row(line)) {
      ++others;
    }
  }
  if (rows <= others || named || rows <= kRowsOfAMatrix) return named && rows > others;
  throw FormatError(
      "it may be a tile, or a table about the tiles beside it; give it a header that names x, y "
      "and z or the extension .xyz, or move it out of the folder");
} catch (...) {
  rethrow_naming(file);
}

}  // namespace

void drop_sidecars(std::vector<std::filesystem::path>& files) {
  std::set<std::filesystem::path> sure_tiles;
  for (std::filesystem::path file : files) {
    if (named_as(file) != Named::AnyText) sure_tiles.insert(file.replace_extension());
  }
  std::erase_if(files, [&](const std::filesystem::path& file) {
    if (named_as(file) != Named::AnyText) return false;
    if (has_sidecar_name(file) || sure_tiles.contains(file.parent_path() / file.stem()))
      return true;
    return is_regular_file(file) && !is_text_tile(file, !sure_tiles.empty());
  });
}

}  // namespace cistern::io
