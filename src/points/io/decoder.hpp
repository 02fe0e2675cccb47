#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cistern/points/io/point_reader.hpp"
#include "points/io/coordinates.hpp"

namespace cistern::io {

/// Turns the data of one format into coordinates. Faults throw `FormatError`.
class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Puts the next points at the front of `to`, which is not empty, and returns their number. That
  /// is 0 only if none is left.
  virtual std::size_t decode(Coordinates to) = 0;

  /// Checks what follows the points. Called once, after `decode` has returned 0.
  virtual void require_end() = 0;
};

/// What follows a file's header, as far as it belongs to one part. `{dtype}` is an empty part.
struct Body {
  DType dtype = DType::Float64;
  std::optional<std::uint64_t> size = 0;  ///< In points, if the header tells.
  std::unique_ptr<Decoder> decoder;
  bool size_bounded = true;  ///< Whether a seekable file was seen to have room for `size`.
};

/// The items that fall to one part.
struct Share {
  std::uint64_t first = 0;
  std::uint64_t size = 0;
  bool last = true;  ///< Whether it is for this part to check the end of the file.
};

/// An even share of `total` items. The first parts get what is left over.
inline Share share_of(std::uint64_t total, FilePart part) {
  const std::uint64_t each = total / part.count;
  const std::uint64_t left_over = total % part.count;
  return {each * part.index + std::min<std::uint64_t>(part.index, left_over),
          each + (part.index < left_over ? 1 : 0), part.index + 1 == part.count};
}

}  // namespace cistern::io
