#include "points/io/point_file.hpp"

#include <new>
#include <system_error>

#include "points/io/formats.hpp"

namespace cistern::io {

void rethrow_naming(const std::filesystem::path& path) {
  try {
    throw;
  } catch (const FormatError& error) {
    throw FormatError(path.string(), ": ", error.what());
  } catch (const Unavailable& error) {
    throw Unavailable(path.string(), ": ", error.what());
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(path.string(), ": ", error.what());
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(path.string(), ": there is not enough memory to read it");
  } catch (const std::system_error& error) {
    throw IoError(path.string(), ": cannot read: ", error.code().message());
  }
}

PointFile::PointFile(const std::filesystem::path& path, FilePart part) try
    : path_(path), input_(path), bytes_(input_), is_pipe_(!input_.size_bytes()) {
  if (is_pipe_ && part.count > 1) {
    throw InvalidArgument(path.string(), ": a pipe cannot be read in ", part.count,
                          " parts; read it in one");
  }
  body_ = open_any_format(bytes_, path, part);
} catch (...) {
  rethrow_naming(path);
}

std::optional<std::uint64_t> PointFile::size() const {
  return body_.size_bounded && input_.size_bytes() ? body_.size : std::nullopt;
}

std::size_t PointFile::read(Coordinates to) {
  std::size_t filled = 0;
  try {
    if (failure_) std::rethrow_exception(failure_);
    while (body_.decoder && filled < to.size()) {
      const std::size_t count = body_.decoder->decode(to.slice(filled));
      filled += count;
      if (count > 0) continue;
      body_.decoder->require_end();
      body_.decoder.reset();
    }
  } catch (...) {
    failure_ = std::current_exception();
    rethrow_naming(path_);
  }
  points_read_ += filled;
  return filled;
}

double PointFile::progress() const {
  if (!body_.decoder) return 1;
  if (is_pipe_) return 0;
  const std::uint64_t done = body_.size ? points_read_ : bytes_.position();
  const std::uint64_t total = body_.size.value_or(*input_.size_bytes());
  return done < total ? static_cast<double>(done) / static_cast<double>(total) : 1;
}

}  // namespace cistern::io
