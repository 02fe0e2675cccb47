#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "os/windows/system.hpp"

namespace cistern::os {

/// As `absolute`, which would take the "\\" of a server or a device for this drive's root.
std::filesystem::path full_name(const std::filesystem::path& path);

/// At the end of any links, and without the "\\?\" that `path` misreads. Nothing if it has none.
std::optional<std::filesystem::path> real_name(HANDLE file);

/// Opens a file that others may go on using. Empty if it fails, and `GetLastError` tells why.
Object open_file(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags = 0);

/// Throws why `open_file` has just failed.
[[noreturn]] void throw_unopened(const std::filesystem::path& path);

/// A duplicate of a standard stream's handle.
Object standard_stream(DWORD which);

/// Differs between any two files of the machine.
std::uint64_t identity_of(HANDLE file);

/// Gives an open file another name in one step, in place of any file that has it.
void rename_over(HANDLE file, const std::filesystem::path& name);

/// Locks, unlike on Linux, keep others from the bytes. So they are numbered, and lie past any data.
/// False if another opening's lock is in the way.
bool try_lock(HANDLE file, std::uint64_t number, bool exclusive);
void unlock(HANDLE file, std::uint64_t number) noexcept;

/// Tries an exclusive lock until the deadline.
bool lock_by(HANDLE file, std::uint64_t number, Deadline deadline);

}  // namespace cistern::os
