#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>

namespace cistern::detail::cpu {

using VoxelIndex = std::array<std::int32_t, 3>;

/// A voxel's index in two registers.
struct VoxelKey {
  static VoxelKey load(const std::int32_t* index) {
    VoxelKey key = {0, static_cast<std::uint32_t>(index[2])};
    std::memcpy(&key.xy, index, sizeof key.xy);
    return key;
  }

  void store(VoxelIndex& index) const {
    std::memcpy(index.data(), &xy, sizeof xy);
    index[2] = static_cast<std::int32_t>(z);
  }

  /// Has no branch: whether one axis alone agrees cannot be predicted.
  friend bool operator==(VoxelKey a, VoxelKey b) { return ((a.xy ^ b.xy) | (a.z ^ b.z)) == 0; }

  std::uint64_t xy;
  std::uint64_t z;
};

/// Each instance is another function, so no cloud can be made to collide under it.
class KeyHash {
 public:
  KeyHash() {
    auto seed =
        static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    for (std::uint64_t& factor : factors_) factor = mix(mix(++seed)) | 1;
  }

  std::uint64_t operator()(VoxelKey key) const {
    return mix(factors_[0] * (key.xy >> 32) + factors_[1] * (key.xy & 0xFFFF'FFFF) +
               factors_[2] * key.z);
  }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 32)) * 0xD6E8'FEB8'6659'FD93;
    return bits ^ (bits >> 32);
  }

  std::array<std::uint64_t, 3> factors_;
};

}  // namespace cistern::detail::cpu
