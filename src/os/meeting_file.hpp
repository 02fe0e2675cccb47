#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "os/handle.hpp"
#include "os/waiting.hpp"

namespace cistern::os {

/// A small file by which processes find one another. Failures throw `std::system_error`.
class MeetingFile {
 public:
  /// Opens it, and makes it empty if there is none. It is never a link.
  explicit MeetingFile(const std::filesystem::path& path);

  /// Nothing if there is none.
  static std::optional<MeetingFile> existing(const std::filesystem::path& path);

  /// Frees the name at once, even if the file is open or mapped.
  static void remove(const std::filesystem::path& path);

  MeetingFile(MeetingFile&& other) noexcept
      : handle_(std::exchange(other.handle_, -1)), has_turn_(other.has_turn_), mark_(other.mark_) {}
  MeetingFile& operator=(MeetingFile&&) = delete;
  ~MeetingFile();

  Handle handle() const { return handle_; }
  std::size_t size_bytes() const;

  /// Whether it has not been removed since it was opened at `path`.
  bool has_name(const std::filesystem::path& path) const;

  /// Adds zeros that have room on the disk, so that writing to a mapping of them cannot fail.
  void grow(std::size_t size_bytes);

  /// Excludes every other opening of the file until this one's end. False at the deadline.
  bool take_turn(Deadline deadline);

  /// Sets its one numbered mark, which lasts until this opening is closed, here and in forked
  /// children. It also keeps the system from clearing the file away as an old one.
  void mark(std::size_t number);

  /// Whether another opening has that mark, or the system cannot tell.
  bool marked(std::size_t number) const;

 private:
  MeetingFile() = default;

  Handle handle_ = -1;
  bool has_turn_ = false;
  std::optional<std::size_t> mark_;
};

/// Where a user's processes meet by default, however they were started.
std::filesystem::path meeting_folder();

/// The start of a file's name, which differs for any two texts of letters, digits and "_-.+".
std::string to_file_name(std::string_view text);

/// The inverse. It gives some text for any other name too.
std::string from_file_name(std::string_view name);

}  // namespace cistern::os
