#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace cistern::os {

/// A file or pipe that is open for reading. "/dev/stdin" is standard input on every system.
/// Failures throw `std::system_error`.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  ~InputFile();

  /// Nothing for a pipe or a device, whose size shows only at its end.
  std::optional<std::uint64_t> size_bytes() const;

  /// Fills `to`, unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> to);

  /// Likewise from any place in a file that has a size. It does not move `read`.
  std::size_t read_at(std::uint64_t offset_bytes, std::span<char> to) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace cistern::os
