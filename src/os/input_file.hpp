#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace cistern::os {

/// A file or pipe that is read once, from its start. Failures throw `std::system_error`.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  ~InputFile();

  /// Nothing for a pipe or a device, whose size shows only at its end.
  std::optional<std::uint64_t> size_bytes() const;

  /// Fills `to`, unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> to);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace cistern::os
