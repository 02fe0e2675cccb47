#pragma once

#include <streambuf>
#include <string>

#include "points/io/laz_layout.hpp"

namespace cistern::io {

/// Shows a run to LASzip as a file of its own: a plain header, and then the run's bytes.
class LazStream : public std::streambuf {
 public:
  LazStream(const ByteReader& file, const LasHeader& header, const LazRun& run);

  /// Where in the real file reading has got to, which within the header is the start of the run.
  std::uint64_t file_position() const {
    return run_position_ + offset() - std::min<std::uint64_t>(offset(), header_.size());
  }

 private:
  int_type underflow() override;
  pos_type seekoff(off_type distance, std::ios::seekdir from, std::ios::openmode mode) override;
  pos_type seekpos(pos_type to, std::ios::openmode mode) override;

  std::uint64_t offset() const { return end_offset_ - (egptr() - gptr()); }

  std::string header_;
  ByteReader bytes_;
  std::uint64_t run_position_;
  std::uint64_t size_bytes_;
  std::uint64_t end_offset_ = 0;  // Of the get area.
};

}  // namespace cistern::io
