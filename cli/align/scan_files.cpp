#include "align/scan_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "cistern/core/error.hpp"
#include "inputs.hpp"

namespace cistern::cli::align {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// With each whole number padded to one length, so that scan2 sorts before scan10.
std::string sort_key(const std::filesystem::path& path) {
  constexpr std::size_t kWidth = 24;
  std::string key = path.string();
  for (std::size_t at = 0; (at = key.find_first_of(kDigits, at)) != std::string::npos;) {
    const std::size_t length = std::min(key.find_first_not_of(kDigits, at), key.size()) - at;
    const bool decimals =
        at >= 2 && key[at - 1] == '.' && kDigits.find(key[at - 2]) != std::string::npos;
    const std::size_t padding = kWidth - std::min(length, kWidth);
    key.insert(decimals ? at + length : at, padding, '0');
    at += length + padding;
  }
  return key;
}

/// For a name such as 000042.bin or 1317384506.403.pcd. Whole numbers of 13, 16 and 19 digits are
/// milli-, micro- and nanoseconds since 1970.
std::optional<std::string> time_in_name(const std::filesystem::path& path) {
  std::filesystem::path stem = path.stem();
  if (extension_of(stem) == ".pcd") stem = stem.stem();
  std::string text = stem.string();
  const std::size_t point = text.find_first_not_of(kDigits);
  if (text.empty() || point == 0 || text.back() == '.') return std::nullopt;
  if (point != std::string::npos &&
      (text[point] != '.' || text.find_first_not_of(kDigits, point + 1) != std::string::npos)) {
    return std::nullopt;
  }
  text.erase(0, std::min(text.find_first_not_of('0'), std::min(point, text.size()) - 1));
  const bool stamp = text.size() == 13 || text.size() == 16 || text.size() == 19;
  if (point == std::string::npos && stamp) text.insert(text.begin() + 10, '.');
  return text;
}

bool take_times_from_names(std::vector<ScanFile>& scans) {
  long double previous = -1;
  for (ScanFile& scan : scans) {
    scan.time_s = time_in_name(scan.path).value_or("");
    long double time = -1;
    std::from_chars(scan.time_s.data(), scan.time_s.data() + scan.time_s.size(), time);
    if (time <= previous) return false;
    previous = time;
  }
  return true;
}

}  // namespace

std::vector<ScanFile> list_scans(const std::vector<std::string>& arguments) {
  std::vector<ScanFile> scans;
  for (const std::string& argument : arguments) {
    std::vector<std::filesystem::path> files = open_folders({input_path(argument)});
    std::ranges::stable_sort(files, {}, sort_key);
    for (std::filesystem::path& file : files) {
      if (std::error_code error; file != kStandardInput && !exists(status(file, error))) {
        throw IoError(file.string(), ": cannot read: ", error.message());
      }
      scans.push_back({std::move(file)});
    }
  }
  if (!take_times_from_names(scans)) {
    for (std::size_t i = 0; i < scans.size(); ++i) scans[i].time_s = std::to_string(i);
  }
  return scans;
}

std::string to_seconds(std::int64_t time_ns) {
  constexpr std::int64_t kPerSecond = 1'000'000'000;
  return fmt::format("{}{}.{:09}", time_ns < 0 ? "-" : "", std::abs(time_ns / kPerSecond),
                     std::abs(time_ns % kPerSecond));
}

}  // namespace cistern::cli::align
