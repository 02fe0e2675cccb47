#pragma once

#include <filesystem>
#include <string_view>

namespace cistern {

/// Blocking. Replaces the content of `path` in one step, once all of it is written. Throws
/// `IoError`, and then leaves a file as it was.
void write_text(std::string_view text, const std::filesystem::path& path);

}  // namespace cistern
