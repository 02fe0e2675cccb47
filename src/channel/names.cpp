#include "channel/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cistern/channel/directory.hpp"
#include "cistern/channel/options.hpp"
#include "cistern/channel/result.hpp"
#include "cistern/core/error.hpp"
#include "os/environment.hpp"
#include "os/meeting_file.hpp"
#include "os/private_folder.hpp"

namespace cistern {
namespace {

constexpr std::string_view kRosterEnding = ".channel";
constexpr char kSlashInFiles = '+';

bool fits_a_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-' || c == '.' || c == '/';
}

bool is_channel_name(std::string_view name) {
  const std::string parts = '/' + std::string(name) + '/';
  return name.size() <= ChannelLimits::kNameLength && std::ranges::all_of(name, fits_a_name) &&
         parts.find("//") == std::string::npos && parts.find("/.") == std::string::npos;
}

/// Safe to print, and short.
std::string shown(std::string_view name) {
  std::string text(name.substr(0, ChannelLimits::kNameLength));
  std::ranges::replace_if(
      text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, '?');
  return text.size() < name.size() ? text + "..." : text;
}

/// Processes that play different hosts must not meet. The real host name takes no part, since
/// containers that share a folder each have their own.
std::string folder_stem() {
  const char* host = std::getenv("CISTERN_HOST_ID");
  if (host == nullptr || *host == 0) return "cistern-channels";
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char c : std::string_view(host))
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("cistern-channels-{:016x}", hash);
}

}  // namespace

std::string_view name(ChannelStatus status) {
  constexpr std::array<std::string_view, 5> kNames = {"ok", "timeout", "cancelled", "ended",
                                                      "sender lost"};
  return kNames.at(static_cast<std::size_t>(status));
}

void validate_channel_name(std::string_view name) {
  if (is_channel_name(name)) return;
  throw InvalidArgument("'", shown(name), "' is not a channel's name; use 1 to ",
                        ChannelLimits::kNameLength, " letters, digits, '_', '-' and '.', in parts ",
                        "that '/' may join and that start with no '.'");
}

namespace detail {

std::filesystem::path runtime_folder() {
  const std::filesystem::path chosen = os::environment_path("CISTERN_RUNTIME_DIR");
  const std::filesystem::path parent = chosen.empty() ? os::meeting_folder() : chosen;
  try {
    return os::private_folder(parent, folder_stem());
  } catch (const std::runtime_error& error) {
    throw IoError("channels cannot meet in ", parent.string(), " (", error.what(),
                  "); set CISTERN_RUNTIME_DIR to a folder that you can write to");
  }
}

ChannelName::ChannelName(std::string_view name) : text_(name) {
  validate_channel_name(name);
  std::string file = text_;
  std::ranges::replace(file, '/', kSlashInFiles);
  stem_ = runtime_folder() / os::to_file_name(file);
}

std::optional<ChannelName> ChannelName::of_roster(const std::filesystem::path& file) {
  std::string name = os::from_file_name(file.stem().string());
  std::ranges::replace(name, kSlashInFiles, '/');
  if (file.extension() != kRosterEnding || !is_channel_name(name)) return std::nullopt;
  return ChannelName(name);
}

std::filesystem::path ChannelName::roster() const {
  return std::filesystem::path(stem_) += kRosterEnding;
}

std::filesystem::path ChannelName::socket(std::size_t seat) const {
  return std::filesystem::path(stem_) += fmt::format("@{}", seat);
}

}  // namespace detail
}  // namespace cistern
