#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>

#include "points/io/byte_reader.hpp"

namespace cistern::io {

/// A format with no header: records of little-endian float32 values that start with x, y and z.
struct RawFormat {
  std::string_view name;
  std::string_view extension;
  std::size_t values = 0;  ///< In each record.
};

/// The format that the file's name claims, which is all there is to go by.
std::optional<RawFormat> raw_format_of(const std::filesystem::path& path);

/// Throws `FormatError` if the first values show the file to be something else.
void require_raw_format(ByteReader& bytes, const RawFormat& format);

}  // namespace cistern::io
