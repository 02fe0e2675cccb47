#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace cistern::io {

/// Takes the next bytes of an output.
using Sink = std::function<void(std::string_view)>;

/// Replaces the content of `path` with what `produce` gives its sink, once all of it is written.
/// Throws `IoError`.
void write_file(const std::filesystem::path& path, const std::function<void(const Sink&)>& produce);

}  // namespace cistern::io
