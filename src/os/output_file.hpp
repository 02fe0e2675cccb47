#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace cistern::os {

/// New content for a path. A regular file is replaced at `commit`, in one step, and keeps its
/// permissions; without a commit it stays as it was. A pipe or a device is written directly.
/// Symbolic links are followed, and "/dev/stdout" is standard output on every system. Failures
/// throw `std::system_error`.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();

  /// Throws what the constructor would, but changes nothing and opens no pipe.
  static void probe(const std::filesystem::path& path);

  void write(std::string_view bytes);
  void commit();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace cistern::os
