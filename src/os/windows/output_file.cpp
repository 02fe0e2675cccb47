#include "os/output_file.hpp"

#include <aclapi.h>
#include <algorithm>
#include <optional>

#include "os/windows/files.hpp"

namespace cistern::os {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStandardOutput = "/dev/stdout";

/// The name to replace, at the end of any links, or nothing if `path` must be written directly.
/// Throws if something is there that may not be written.
std::optional<fs::path> name_to_replace(const fs::path& path) {
  if (path == kStandardOutput) return std::nullopt;
  fs::path full = full_name(path);
  if (full.native().starts_with(LR"(\\.\)")) return std::nullopt;  // Pipes, NUL and the like.
  const Object old = open_file(full, GENERIC_WRITE | DELETE, OPEN_EXISTING);
  if (!old && GetLastError() != ERROR_FILE_NOT_FOUND) throw_unopened(full);
  // Windows would drop a last dot or space, and take what follows a colon for a part of a file.
  const std::wstring name = path.filename();
  if (name.ends_with(L'.') || name.ends_with(L' ') || name.find(L':') != name.npos) {
    throw_error(ERROR_INVALID_NAME);
  }
  if (!old) return full;
  if (GetFileType(old.get()) != FILE_TYPE_DISK) return std::nullopt;
  return real_name(old.get()).value_or(full);
}

/// While set, the file goes with its last handle, even if the process is killed.
void set_doomed(HANDLE file, bool doomed) {
  FILE_DISPOSITION_INFO disposition = {doomed};
  check(SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition));
}

/// An empty file beside `name`, with its permissions where the file system keeps any.
Object open_replacement(const fs::path& name) {
  SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
  GetNamedSecurityInfoW(name.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr,
                        nullptr, nullptr, &security.lpSecurityDescriptor);
  const std::unique_ptr<void, decltype(&LocalFree)> kept(security.lpSecurityDescriptor, LocalFree);
  const fs::path unused =
      fs::path(name).replace_filename(L".cistern-" + hex_digits(random_number()));
  Object file = require(CreateFileW(unused.c_str(), GENERIC_WRITE | DELETE, kShareAll, &security,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
  set_doomed(file.get(), true);
  return file;
}

}  // namespace

struct OutputFile::State {
  Object file;
  std::optional<fs::path> target;  // Nothing if `file` is written directly.
};

OutputFile::OutputFile(const fs::path& path) : state_(std::make_unique<State>()) {
  state_->target = name_to_replace(path);
  if (state_->target) {
    state_->file = open_replacement(*state_->target);
  } else {
    state_->file = path == kStandardOutput ? standard_stream(STD_OUTPUT_HANDLE)
                                           : open_file(path, GENERIC_WRITE, OPEN_EXISTING);
    if (!state_->file) throw_error();
  }
}

OutputFile::~OutputFile() = default;

void OutputFile::probe(const fs::path& path) {
  if (const std::optional<fs::path> name = name_to_replace(path)) open_replacement(*name);
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kMostBytes));
    check(WriteFile(state_->file.get(), bytes.data(), wanted, &count, nullptr));
  }
}

void OutputFile::commit() {
  if (!state_->target) return;
  const HANDLE file = state_->file.get();
  check(FlushFileBuffers(file));
  set_doomed(file, false);
  try {
    rename_over(file, *state_->target);
  } catch (const std::system_error&) {
    set_doomed(file, true);
    throw;
  }
}

}  // namespace cistern::os
