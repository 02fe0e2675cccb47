#include "cistern/points/io/list_point_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cistern/core/error.hpp"
#include "os/paths.hpp"
#include "points/io/file_names.hpp"
#include "points/io/sidecars.hpp"
#include "points/io/text.hpp"

namespace cistern {
namespace io {
namespace {

namespace fs = std::filesystem;

using Paths = std::vector<fs::path>;

bool is_hidden(const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; }

/// Adds the files beneath `folder` that may hold points. A folder is entered once, by the first
/// path that leads to it.
void add_files(const fs::path& folder, std::set<fs::path>& entered, Paths& files) {
  if (!entered.insert(os::real_path(folder)).second) return;
  const std::set<fs::directory_entry> entries{fs::directory_iterator(folder), {}};
  for (const fs::directory_entry& entry : entries) {
    if (is_hidden(entry.path().filename().string())) continue;
    if (entry.is_symlink() && !entry.exists()) {
      // With no extension, it may have led to a folder of tiles.
      if (named_as(entry) == Named::Other && entry.path().has_extension()) continue;
      throw IoError(entry.path().string(), ": cannot read: it is a link to ",
                    fs::read_symlink(entry).string(), ", which is missing; mend or remove it");
    }
    if (entry.is_directory()) {
      add_files(entry, entered, files);
    } else if (named_as(entry) != Named::Other) {
      files.push_back(entry);
    }
  }
}

/// The path less its extensions, which two forms of one tile share.
fs::path tile_of(const fs::path& file) {
  const fs::path stem = file.stem();
  const bool twofold = is_among(lowercase(stem.extension().string()), {".pcd", ".copc"});
  return file.parent_path() / (twofold ? stem.stem() : stem);
}

void require_readable(const fs::path& file) {
  if (named_as(file) == Named::Unreadable) {
    throw FormatError(file.string(), ": a tile in this form cannot be read; unpack it, convert it ",
                      "to LAS, PCD or PLY, or move it out of the folder");
  }
  if (!fs::is_regular_file(file)) {
    throw IoError(file.string(), ": cannot read: a tile must be a file, not a pipe or a device");
  }
}

template <class Key>
void require_distinct(const Paths& files, Key key) {
  std::map<fs::path, fs::path> seen;
  for (const fs::path& file : files) {
    const auto [first, added] = seen.emplace(key(file), file);
    if (added) continue;
    throw FormatError(file.string(), ": it seems to be the same tile as ", first->second.string(),
                      ", whose points would count twice; remove one, or name the files to read");
  }
}

Paths list_tiles(const fs::path& folder) {
  std::set<fs::path> entered;
  Paths files;
  add_files(folder, entered, files);
  drop_sidecars(files);
  if (files.empty()) {
    throw FormatError(folder.string(), ": the folder has no point files (.pcd, .ply, .las, .laz, ",
                      ".bin, .xyz, .pts, .csv, .tsv, .txt or .asc)");
  }
  std::ranges::for_each(files, require_readable);
  require_distinct(files, tile_of);
  require_distinct(files, [](const fs::path& file) { return os::real_path(file); });
  return files;
}

}  // namespace
}  // namespace io

std::vector<std::filesystem::path> list_point_files(const std::filesystem::path& folder) try {
  return io::list_tiles(folder);
} catch (const std::filesystem::filesystem_error& error) {
  const std::filesystem::path& path = error.path1().empty() ? folder : error.path1();
  throw IoError(path.string(), ": cannot read: ", error.code().message());
}

}  // namespace cistern
