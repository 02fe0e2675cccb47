#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Readers of /proc and /sys, any part of which a kernel or a container may lack.

namespace cistern::os {

/// The whole file without its last newline, or empty.
std::string text_of(const std::filesystem::path& path);

/// The number that starts `text`, after blanks. If " kB" follows, it is turned into bytes.
std::optional<std::size_t> number_in(std::string_view text);

/// The numbers of a list such as "0,2-3".
std::vector<int> numbers_listed(std::string_view text);

/// The number after the first `label` that starts a word, such as "MemTotal:".
std::optional<std::size_t> number_after(std::string_view label, std::string_view text);

}  // namespace cistern::os
