#pragma once

#include <filesystem>
#include <optional>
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

  MeetingFile(MeetingFile&& other) noexcept
      : handle_(std::exchange(other.handle_, -1)), has_turn_(other.has_turn_) {}
  MeetingFile& operator=(MeetingFile&&) = delete;
  ~MeetingFile();

  Handle handle() const { return handle_; }
  std::size_t size_bytes() const;

  /// Whether it has lost its name.
  bool removed() const;

  /// Adds zeros that have room on the disk, so that writing to a mapping of them cannot fail.
  void grow(std::size_t size_bytes);

  /// Excludes every other opening of the file until this one's end. False at the deadline.
  bool take_turn(Deadline deadline);

  /// Sets a numbered mark, which lasts until this opening is closed, here and in forked children.
  /// It also keeps the system from clearing the file away as an old one.
  void mark(std::size_t number);

  /// Whether another opening has that mark, or the system cannot tell.
  bool marked(std::size_t number) const;

 private:
  MeetingFile() = default;

  Handle handle_ = -1;
  bool has_turn_ = false;
};

/// Where a user's processes meet by default, however they were started.
std::filesystem::path meeting_folder();

}  // namespace cistern::os
