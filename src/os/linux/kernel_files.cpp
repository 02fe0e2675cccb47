#include "os/linux/kernel_files.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "os/linux/descriptor.hpp"

namespace cistern::os {

std::string text_of(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> piece;
  for (ssize_t count = 0; (count = read(file.get(), piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), count);
  }
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::optional<std::size_t> number_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  std::size_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  return text.substr(stop - text.data()).starts_with(" kB") ? number * 1024 : number;
}

std::vector<int> numbers_listed(std::string_view text) {
  std::vector<int> numbers;
  while (const std::optional<std::size_t> first = number_in(text)) {
    const std::string_view range = text.substr(0, text.find(','));
    const std::size_t last = number_in(range.substr(range.find('-') + 1)).value_or(*first);
    for (std::size_t number = *first; number <= last; ++number) {
      numbers.push_back(static_cast<int>(number));
    }
    text.remove_prefix(std::min(range.size() + 1, text.size()));
  }
  return numbers;
}

std::optional<std::size_t> number_after(std::string_view label, std::string_view text) {
  for (std::size_t at = text.find(label); at != text.npos; at = text.find(label, at + 1)) {
    if (at == 0 || text[at - 1] == '\n' || text[at - 1] == ' ') {
      return number_in(text.substr(at + label.size()));
    }
  }
  return std::nullopt;
}

}  // namespace cistern::os
