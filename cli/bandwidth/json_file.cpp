#include "bandwidth/json_file.hpp"

#include <array>
#include <fstream>
#include <set>
#include <system_error>

#include "cistern/core/error.hpp"
#include "paths.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// Above a report of every test for a hundred ranks.
constexpr std::size_t kMostFileBytes = std::size_t{256} << 20;
constexpr int kDeepest = 32;

/// What PowerShell's `>` and Notepad's "Unicode" write.
std::u16string from_utf16(const std::string& bytes) {
  const bool little = bytes[0] == '\xff';
  std::u16string text;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[at + second]); };
    text += static_cast<char16_t>(byte(little) << 8 | byte(!little));
  }
  return text;
}

}  // namespace

std::string read_settings(const std::string& path) {
  std::ifstream file(path_of(path), std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> block; file && bytes.size() <= kMostFileBytes;) {
    bytes.append(block.data(), file.read(block.data(), block.size()).gcount());
  }
  if (bytes.size() > kMostFileBytes)
    throw IoError(path, ": it has over 256 MiB, which is the limit");
  if (!file.eof()) throw IoError(path, ": cannot read: ", std::generic_category().message(errno));
  return bytes;
}

Json parse_json(const std::string& bytes) {
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepest) throw FormatError("it is nested more than ", kDeepest, " deep");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      throw FormatError("an object has the key ", value, " twice; keep one");
    return true;
  };
  try {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
      return Json::parse(from_utf16(bytes), watch, true, true);
    return Json::parse(bytes, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // It starts with a code in brackets.
    throw FormatError("it is not JSON: ", what.substr(what.find(' ') + 1, 300));
  }
}

}  // namespace cistern::cli::bandwidth
