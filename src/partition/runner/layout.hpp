#pragma once

#include <span>

#include "cistern/partition/param.hpp"

namespace cistern::detail {

/// How an array's values lie on the device.
struct Layout {
  enum class Kind : std::uint8_t { Partitioned, Global, Matrix };

  /// The part that a partition sees.
  std::size_t part_of(std::size_t partition) const {
    return kind == Kind::Partitioned ? partition : 0;
  }
  std::size_t values() const;

  /// Such as "4 partitions of float64, 6250 values in all".
  std::string text() const;

  friend bool operator==(const Layout&, const Layout&) = default;

  Kind kind = Kind::Partitioned;
  DType dtype = DType::Float64;
  std::vector<std::size_t> sizes;     ///< Of each partition, or else of the one part.
  std::vector<std::int64_t> offsets;  ///< Of each part, and then the end.
  std::size_t rows = 0;               ///< Of a `Matrix`.
};

/// Throws unless it is one of the four that arrays may have.
void require_element_type(DType dtype);

/// The sizes of a binding's parts, and its own type. It has no offsets yet. Throws
/// `InvalidArgument` unless the pieces agree with each other and with `elements`.
Layout measure(std::span<const Piece> pieces, bool per_partition, Layout::Kind kind,
               std::span<const std::size_t> elements);

/// Gives each part the next place that has that alignment.
void place_parts(Layout& layout, PartitionAlignment alignment);

/// Whether its values are consecutive, a column after another.
bool in_device_order(const Piece& piece);

}  // namespace cistern::detail
