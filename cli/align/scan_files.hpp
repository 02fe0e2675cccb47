#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cistern::cli::align {

struct ScanFile {
  std::filesystem::path path;
  std::string time_s;
};

/// The scans in the order given, and those of a folder by the numbers in their names. If their
/// names are rising numbers, those are their times; otherwise they count from 0. Throws `IoError`
/// if one is missing.
std::vector<ScanFile> list_scans(const std::vector<std::string>& arguments);

/// Nanoseconds as seconds.
std::string to_seconds(std::int64_t time_ns);

}  // namespace cistern::cli::align
