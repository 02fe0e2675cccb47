#pragma once

#include <cstdint>
#include <istream>

#include "os/library.hpp"

namespace cistern::io {

/// The start of LASzip's `laszip_point`, which is that of a LAS record of format 0.
struct LaszipPoint {
  bool withheld() const { return (bytes[15] & 0x80) != 0; }

  char bytes[16];
};

/// The functions of LASzip 3 that are used. Each returns 0 if it succeeds.
struct Laszip {
  int (*create)(void** handle);
  int (*destroy)(void* handle);
  int (*get_error)(void* handle, char** message);
  int (*decompress_selective)(void* handle, std::uint32_t layers);
  int (*open_reader_stream)(void* handle, std::istream& stream, int* compressed);
  int (*get_point_pointer)(void* handle, LaszipPoint** point);
  int (*seek_point)(void* handle, std::int64_t index);
  int (*read_point)(void* handle);
  int (*close_reader)(void* handle);
};

/// Loads the library on first use. Throws `Unavailable` if it is not installed.
const Laszip& laszip();

/// Throws `std::runtime_error` with the loader's reason.
os::Library load_laszip();

}  // namespace cistern::io
