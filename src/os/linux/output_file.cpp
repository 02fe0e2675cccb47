#include "os/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <optional>
#include <random>
#include <string>

#include "os/linux/descriptor.hpp"

namespace cistern::os {
namespace {

namespace fs = std::filesystem;

constexpr int kWriteFlags = O_WRONLY | O_CLOEXEC;
constexpr mode_t kNewFileMode = 0666;  // Before the umask.
constexpr const char* kOwnDescriptors = "/proc/self/fd/";

/// The name to replace, at the end of any links, or nothing if `path` must be written directly.
/// Throws if something is there that may not be written.
std::optional<fs::path> name_to_replace(const fs::path& path) {
  const fs::file_status status = fs::status(path);
  if (fs::is_directory(status)) throw_error(EISDIR);
  if (fs::exists(status)) {
    // A rename would replace a write-protected file too, but its owner means it to stay.
    system_call([&] { return access(path.c_str(), W_OK); });
    if (!fs::is_regular_file(status)) return std::nullopt;
  }
  fs::path name = fs::absolute(path);
  while (fs::is_symlink(name)) {
    const fs::path folder = fs::canonical(name.parent_path());
    // /dev/stdout leads here, to a file that the shell holds open and may be appending to.
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    name = folder / fs::read_symlink(name);
  }
  return name;
}

fs::path unused_name_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / (".cistern-" + std::to_string(random()) + std::to_string(random()));
}

/// A file that has no name yet, and so vanishes even if the process is killed. Invalid where the
/// file system cannot make one.
Descriptor open_unnamed(const fs::path& folder) {
  if (access(kOwnDescriptors, X_OK) != 0) return Descriptor();
  return Descriptor(open(folder.c_str(), kWriteFlags | O_TMPFILE, kNewFileMode));
}

void give_name(const Descriptor& unnamed, const fs::path& name) {
  const std::string link = kOwnDescriptors + std::to_string(unnamed.get());
  system_call(
      [&] { return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW); });
}

/// Does what it can: only root may give a file away, and some file systems keep no modes.
void copy_permissions(const fs::path& from, const Descriptor& to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) return;
  [[maybe_unused]] const bool same_group =
      fchown(to.get(), old.st_uid, old.st_gid) == 0 || fchown(to.get(), -1, old.st_gid) == 0;
  fchmod(to.get(), old.st_mode & ACCESSPERMS);
}

}  // namespace

struct OutputFile::State {
  ~State() {
    if (!temporary.empty()) unlink(temporary.c_str());
  }

  void open_replacement(const fs::path& name) {
    file = open_unnamed(name.parent_path());
    if (!file.valid()) {
      const fs::path unused = unused_name_beside(name);
      file = Descriptor(system_call(
          [&] { return open(unused.c_str(), kWriteFlags | O_CREAT | O_EXCL, kNewFileMode); }));
      temporary = unused;
    }
    copy_permissions(name, file);
    target = name;
  }

  Descriptor file;
  fs::path target;     // Empty if `file` is written directly.
  fs::path temporary;  // The name of `file`, while it has one other than `target`.
};

OutputFile::OutputFile(const fs::path& path) : state_(std::make_unique<State>()) {
  if (const std::optional<fs::path> name = name_to_replace(path)) {
    state_->open_replacement(*name);
  } else {
    state_->file =
        Descriptor(system_call([&] { return open(path.c_str(), kWriteFlags | O_APPEND); }));
  }
}

OutputFile::~OutputFile() = default;

void OutputFile::probe(const fs::path& path) {
  if (const std::optional<fs::path> name = name_to_replace(path)) State().open_replacement(*name);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        system_call([&] { return ::write(state_->file.get(), bytes.data(), bytes.size()); }));
  }
}

void OutputFile::commit() {
  State& state = *state_;
  if (state.target.empty()) return;
  system_call([&] { return fsync(state.file.get()); });
  if (state.temporary.empty()) {
    const fs::path unused = unused_name_beside(state.target);
    give_name(state.file, unused);
    state.temporary = unused;
  }
  system_call([&] { return std::rename(state.temporary.c_str(), state.target.c_str()); });
  state.temporary.clear();
}

}  // namespace cistern::os
