#pragma once

#include <cstddef>
#include <optional>

#include "os/handle.hpp"
#include "os/mapping.hpp"

// Files in memory, with no path, which live until their last handle and mapping are gone.

namespace cistern::os {

/// The size past which making any file kills this process.
std::size_t largest_file_bytes();

/// Zeroed whole pages, whose size nobody can change. Throws `std::system_error`. `node` is as for
/// a `Mapping`.
Handle make_shared_file(std::size_t size_bytes, PageKind kind, std::optional<int> node);

struct SharedFileInfo {
  std::size_t size_bytes;
  bool reserved_pages;
};

/// Nothing unless the handle names such a file, and may read and write it.
std::optional<SharedFileInfo> inspect_shared_file(Handle handle);

}  // namespace cistern::os
