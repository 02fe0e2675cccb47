#pragma once

#include <filesystem>
#include <optional>

namespace cistern::test {

/// The folder of real scans with their `expected/` results: `CISTERN_DATA`, or `../shared/data`.
/// Nothing if it is absent, in which case a test skips with `kNoData`.
std::optional<std::filesystem::path> data_folder();

inline constexpr const char* kNoData = "no real scans here; set CISTERN_DATA to their folder";

}  // namespace cistern::test
