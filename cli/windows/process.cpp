#include "process.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <new>
#include <streambuf>

#include "cistern/core/error.hpp"

// The C runtime's own parser of the command line, which its headers leave out.
extern "C" int
__wgetmainargs(  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
    int* argc, wchar_t*** argv, wchar_t*** environment, int expand_wildcards, int* new_mode);

namespace cistern::cli {
namespace {

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != FALSE;
}

/// Shows UTF-8 on a console, whose code page belongs to the shell and so is left alone.
class ConsoleText final : public std::streambuf {
 public:
  explicit ConsoleText(DWORD stream) : console_(GetStdHandle(stream)) {}

 private:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    pending_.append(text, size);
    return size;
  }

  int overflow(int letter) override {
    if (letter != traits_type::eof()) pending_ += static_cast<char>(letter);
    return traits_type::not_eof(letter);
  }

  int sync() override {
    std::wstring wide(pending_.size(), L'\0');
    const int size = static_cast<int>(pending_.size());
    DWORD count = MultiByteToWideChar(CP_UTF8, 0, pending_.data(), size, wide.data(), size);
    pending_.clear();
    return count == 0 || WriteConsoleW(console_, wide.data(), count, &count, nullptr) != FALSE ? 0
                                                                                               : -1;
  }

  HANDLE console_;
  std::string pending_;
};

}  // namespace

std::vector<std::string> command_words(int /*argc*/, char** /*argv*/) {
  int count = 0;
  int new_mode = 0;
  wchar_t** wide = nullptr;
  wchar_t** environment = nullptr;
  if (__wgetmainargs(&count, &wide, &environment, 1, &new_mode) != 0) throw std::bad_alloc();
  std::vector<std::string> words;
  for (int i = 0; i < count; ++i) {
    const std::u8string word = std::filesystem::path(wide[i]).u8string();
    words.emplace_back(word.begin(), word.end());
  }
  return words;
}

void prepare_standard_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // They are never destroyed, since the streams are flushed at exit.
  if (is_console(STD_OUTPUT_HANDLE)) std::cout.rdbuf(new ConsoleText(STD_OUTPUT_HANDLE));
  if (is_console(STD_ERROR_HANDLE)) std::cerr.rdbuf(new ConsoleText(STD_ERROR_HANDLE));
}

void require_standard_output() {
  if (GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_UNKNOWN) {
    throw IoError("standard output is closed");
  }
}

std::error_code write_failure() {
  return {errno == EINVAL ? EPIPE : errno, std::generic_category()};  // It has no EPIPE of its own.
}

// `raise` would exit with 3, which stands for an unhealthy machine.
void die_of(int /*signal*/) { TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT); }

// `absolute` would lose a server's name, and `equivalent` finds no name that ends in a separator.
std::filesystem::path full_path(const std::filesystem::path& path) {
  std::wstring text(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  text.resize(
      GetFullPathNameW(path.c_str(), static_cast<DWORD>(text.size()), text.data(), nullptr));
  const std::filesystem::path full = text;
  return full.has_filename() ? full : full.parent_path();
}

bool messages_go_to_terminal() {
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != FALSE &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
}

}  // namespace cistern::cli
