#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "cistern/core/host_device.hpp"
#include "cistern/points/index_rule.hpp"

namespace cistern::detail {

/// A voxel's edge is 2^20 quanta. Offsets from its centre lie in [-2^19, 2^19].
inline constexpr int kQuantumBits = 20;
inline constexpr double kQuantaPerLeaf = 1 << kQuantumBits;
inline constexpr std::uint32_t kHalfLeafQuanta = 1U << (kQuantumBits - 1);

/// Four roundings to float32 move an index of 2^31 by less than 512 voxels.
inline constexpr std::int64_t kMaxStrayQuanta = std::int64_t{513} << kQuantumBits;

/// Adding this to a double of magnitude up to 2^51 leaves the nearest integer in the low bits.
inline constexpr double kRoundingShift = 0x1.8p52;

/// One coordinate as the voxel that holds it and the offset from that voxel's centre.
struct Quantized {
  std::int32_t index;
  std::int32_t offset;
};

/// For a voxel that another rule chose. The offset may then reach `kMaxStrayQuanta`.
CISTERN_HOST_DEVICE Quantized quantize(double scaled, std::int32_t index) {
  const double shifted = scaled * kQuantaPerLeaf + kRoundingShift;
  std::uint64_t quanta = 0;
  std::memcpy(&quanta, &shifted, sizeof quanta);
  // The true difference is small, so computing it modulo 2^32 loses nothing.
  const std::uint32_t centre =
      (static_cast<std::uint32_t>(index) << kQuantumBits) + kHalfLeafQuanta;
  return {index, static_cast<std::int32_t>(static_cast<std::uint32_t>(quanta) - centre)};
}

/// Requires `has_index(scaled)`. Every backend and vector width must give exactly this result.
CISTERN_HOST_DEVICE Quantized quantize(double scaled) {
  return quantize(scaled, static_cast<std::int32_t>(std::floor(scaled)));
}

/// Requires `has_index(rule.scale(coordinate))`.
CISTERN_HOST_DEVICE Quantized quantize(double coordinate, const IndexRule& rule) {
  return quantize(coordinate * rule.inverse_leaf,
                  static_cast<std::int32_t>(std::floor(rule.scale(coordinate))));
}

}  // namespace cistern::detail
