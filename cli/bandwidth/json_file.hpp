#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace cistern::cli::bandwidth {

using Json = nlohmann::ordered_json;

inline constexpr int kReportVersion = 1;

/// The bytes of a file or a pipe. Throws `IoError`.
std::string read_settings(const std::string& path);

/// JSON in UTF-8 or UTF-16, which may have comments. Throws `FormatError`, also for a key that an
/// object has twice.
Json parse_json(const std::string& bytes);

}  // namespace cistern::cli::bandwidth
