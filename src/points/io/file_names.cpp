#include "points/io/file_names.hpp"

#include "points/io/text.hpp"

namespace cistern::io {

Named named_as(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (is_among(extension, {".pcd", ".ply", ".las", ".laz"})) return Named::Headed;
  if (extension == ".bin") return Named::Raw;
  if (is_among(extension, {".xyz", ".pts"})) return Named::PointText;
  if (is_among(extension, {".csv", ".tsv", ".txt", ".asc"})) return Named::AnyText;
  if (is_among(extension, {".e57", ".ptx", ".zlas"})) return Named::Unreadable;
  if (is_among(extension, {".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip", ".7z"})) {
    const Named packed = named_as(path.stem());
    if (packed != Named::Other) return Named::Unreadable;
  }
  return Named::Other;
}

}  // namespace cistern::io
