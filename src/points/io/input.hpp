#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "os/input_file.hpp"

namespace cistern::io {

/// The bytes of a file or a pipe, by position. A pipe must be read in order until it is held.
class Input {
 public:
  explicit Input(const std::filesystem::path& path)
      : file_(path), size_bytes_(file_.size_bytes()) {}

  /// Nothing for a pipe that is not held.
  std::optional<std::uint64_t> size_bytes() const { return size_bytes_; }

  /// Fills `to`, unless the input ends first, and returns the number of bytes read.
  std::size_t read(std::uint64_t position, std::span<char> to);

  /// Keeps a pipe in memory from `position` on. `taken` is what has been read from there already.
  void hold(std::uint64_t position, std::string_view taken);

 private:
  os::InputFile file_;
  std::optional<std::uint64_t> size_bytes_;
  std::optional<std::uint64_t> held_position_;
  std::string held_;
};

}  // namespace cistern::io
