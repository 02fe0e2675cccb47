#include "bandwidth/places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "cistern/core/error.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// In the order of `MemoryKind`.
constexpr std::array<std::string_view, 8> kKindWords = {
    "host", "huge", "pinned", "cuda", "egm", "multicast", "vulkan", "vulkan-host"};

constexpr double kLargestSize = 0x1p40;

/// Takes `prefix` and a number off the front, or nothing.
std::optional<int> take_number(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  int number = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
  if (error != std::errc() || number < 0) return std::nullopt;
  text.remove_prefix(stop - text.data());
  return number;
}

std::optional<double> bytes_in_unit(const std::string& unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "ib" || rest == "b"))
    return std::nullopt;
  return std::pow(rest == "b" ? 1000 : 1024, prefix + 1);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string without_module(std::string message) {
  constexpr std::string_view kModule = "bandwidth: ";
  const std::size_t at = message.find(kModule);
  return at == std::string::npos ? message : message.erase(at, kModule.size());
}

std::string label(const Place& place) {
  std::string text = fmt::format("rank{}/{}", place.rank, kKindWords[static_cast<int>(place.kind)]);
  if (place.device) text += fmt::format(":{}", *place.device);
  if (place.numa_node) text += fmt::format("@numa{}", *place.numa_node);
  return text;
}

std::string label(const Endpoint& endpoint) {
  if (endpoint.kind == DeviceKind::Cpu) return fmt::format("rank{}/cpu", endpoint.rank);
  return fmt::format("rank{}/{}:{}", endpoint.rank, cistern::name(endpoint.kind), endpoint.index);
}

Place parse_place(std::string_view text) {
  std::string lower = lower_case(text);
  std::erase(lower, ' ');
  std::string_view rest = lower;
  const std::optional<int> rank = take_number(rest, "rank");
  const bool parted = !rank || rest.starts_with('/');
  if (rank && parted) rest.remove_prefix(1);
  const auto word = std::ranges::find(kKindWords, rest.substr(0, rest.find_first_of(":@")));
  if (parted && word != kKindWords.end()) {
    rest.remove_prefix(word->size());
    Place place = {rank.value_or(0), static_cast<MemoryKind>(word - kKindWords.begin())};
    if (place.kind >= MemoryKind::Pinned) place.device = take_number(rest, ":");
    if (place.kind <= MemoryKind::Pinned) place.numa_node = take_number(rest, "@numa");
    if (rest.empty()) return place;
  }
  throw InvalidArgument("'", text, "' is not a place; write such as rank1/cuda:0 or host@numa1, ",
                        "with host, huge, pinned, cuda, egm, multicast, vulkan or vulkan-host");
}

std::string exact_size(std::size_t bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes != 0 && bytes % 1024 == 0 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", bytes, kUnits[unit]);
}

std::size_t parse_size(std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  const std::optional<double> unit =
      bytes_in_unit(lower_case({stop != end && *stop == ' ' ? stop + 1 : stop, end}));
  if (error != std::errc() || !unit || (*unit == 1 && number != std::floor(number))) {
    throw InvalidArgument("--size is '", text, "'; write such as 4096, 512MiB or 1.5GB");
  }
  const double bytes = std::round(number * *unit);
  if (bytes < 1 || bytes > kLargestSize || std::isnan(bytes)) {
    throw InvalidArgument("--size is ", text, "; it must lie between 1 byte and 1 TiB");
  }
  return static_cast<std::size_t>(bytes);
}

std::string_view name(Route route) {
  return std::array{"local", "handle", "fabric", "multicast", "mpi"}[static_cast<int>(route)];
}

std::string_view name(Direction direction) {
  return direction == Direction::Write ? "write" : "read";
}

}  // namespace cistern::cli::bandwidth
