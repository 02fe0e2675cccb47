#pragma once

#include <filesystem>

namespace cistern {

/// Blocking. Throws the `IoError` that starting to write `path` would, and changes nothing. Call
/// it before long work whose result goes there.
void require_writable(const std::filesystem::path& path);

}  // namespace cistern
