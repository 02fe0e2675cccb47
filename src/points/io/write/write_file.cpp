#include "points/io/write/write_file.hpp"

#include <system_error>

#include "cistern/core/error.hpp"
#include "cistern/points/io/require_writable.hpp"
#include "cistern/points/io/write_text.hpp"
#include "os/output_file.hpp"

namespace cistern {
namespace {

[[noreturn]] void throw_unwritable(const std::filesystem::path& path, std::error_code cause) {
  const bool no_folder = cause == std::errc::no_such_file_or_directory;
  throw IoError(path.string(), ": cannot write: ",
                no_folder ? "its folder does not exist or takes no files" : cause.message());
}

}  // namespace

void require_writable(const std::filesystem::path& path) {
  try {
    os::OutputFile::probe(path);
  } catch (const std::system_error& error) {
    throw_unwritable(path, error.code());
  }
}

void write_text(std::string_view text, const std::filesystem::path& path) {
  io::write_file(path, [&](const io::Sink& sink) { sink(text); });
}

void io::write_file(const std::filesystem::path& path,
                    const std::function<void(const Sink&)>& produce) {
  try {
    os::OutputFile file(path);
    produce([&](std::string_view bytes) { file.write(bytes); });
    file.commit();
  } catch (const std::system_error& error) {
    throw_unwritable(path, error.code());
  }
}

}  // namespace cistern
