#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cistern/core/dtype.hpp"
#include "support/clouds.hpp"

// Writers of the formats that Cistern reads. They share no code with the readers.
namespace cistern::test {

enum class Encoding : std::uint8_t {
  PcdAscii,
  PcdBinary,
  PcdCompressed,
  PlyAscii,
  PlyLittle,
  PlyBig
};

/// A field named x, y or z holds that coordinate; any other holds a small number.
struct FileField {
  std::string name;
  DType dtype = DType::Float32;
};

std::vector<FileField> xyz_fields(DType dtype = DType::Float32);

std::string encode(const Points<double>& points, Encoding encoding,
                   const std::vector<FileField>& fields = xyz_fields());

/// Records of `values` float32 each, with no header: 4 for KITTI, 5 for nuScenes.
std::string encode_raw(const Points<double>& points, std::size_t values);

template <class T>
std::string bytes_of(T value, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return {bytes.begin(), bytes.end()};
}

/// `file` with `value` written over the bytes at `offset`.
template <class T>
std::string patched(std::string file, std::size_t offset, T value) {
  bytes_of(value).copy(&file.at(offset), sizeof(T));
  return file;
}

}  // namespace cistern::test
