#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "cistern/core/native_handle.hpp"

// What tests ask of the operating system. Each has its own of these.

namespace cistern::test {

/// For this process and its children. An empty value removes it.
void set_variable(const char* name, const std::filesystem::path& value);

inline bool default_variable(const char* name, const std::filesystem::path& value) {
  if (std::getenv(name) == nullptr) set_variable(name, value);
  return true;
}

/// Whether `poll`, or its like, wakes for the handle in time.
bool becomes_ready(const NativeHandle& handle, std::chrono::milliseconds timeout);

/// Whether a program that this one starts would have it too.
bool is_inherited(const NativeHandle& handle);

std::filesystem::path null_device();
NativeHandle open_null_device();

std::string machine_name();
std::size_t thread_count();

/// Whether no other user may read, write or enter it.
bool is_private(const std::filesystem::path& folder);
void open_to_everyone(const std::filesystem::path& folder);

/// Whether files have modes, and may be links or pipes. If not, skip with `kNoPosixFiles`.
bool has_posix_files();
inline constexpr const char* kNoPosixFiles = "it needs the links, pipes or modes of POSIX";

void make_fifo(const std::filesystem::path& path);
bool may_write_any_file();

/// The command that emulates this program's processor, and so must start its like. Mostly empty.
std::string emulator();
inline bool emulated() { return !emulator().empty(); }
inline constexpr const char* kNotEmulated = "the emulator lacks what it needs of the kernel";

bool under_wine();

}  // namespace cistern::test
