#pragma once

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

// What the command's own process is given. Each system has its own of these.
namespace cistern::cli {

/// The program's name and its arguments in UTF-8, with wildcards expanded where no shell does so.
std::vector<std::string> command_words(int argc, char** argv);

/// Has the standard streams pass every byte unchanged. Turns a broken pipe and a file size limit
/// into failed writes, which get a message, where they would end the process without one.
void prepare_standard_streams();

/// Throws `IoError` if standard output is closed. Call it before opening any file or device, which
/// would take its place.
void require_standard_output();

/// Why a standard stream has just refused a write.
std::error_code write_failure();

/// For a signal's handler. Ends the process as if there had been none.
void die_of(int signal);

/// One spelling, from the root, for a file that need not exist. Empty if there is none.
std::filesystem::path full_path(const std::filesystem::path& path);

/// Whether a person is watching standard error, where escape codes work.
bool messages_go_to_terminal();

}  // namespace cistern::cli
