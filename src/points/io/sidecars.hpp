#pragma once

#include <filesystem>
#include <vector>

namespace cistern::io {

/// Removes the text files that describe tiles and are none themselves. Throws `FormatError` for
/// one that may be either.
void drop_sidecars(std::vector<std::filesystem::path>& files);

}  // namespace cistern::io
