#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace cistern::detail {

/// 128 bits of XXH3. It guards against accidents; the cache's folder keeps other users out.
struct Digest {
  static Digest of(std::string_view bytes);

  /// The digest of this and then `bytes`, as two separate things.
  Digest then(std::string_view bytes) const { return then(of(bytes)); }
  Digest then(const Digest& other) const;

  std::string hex() const;

  friend auto operator<=>(const Digest&, const Digest&) = default;

  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

}  // namespace cistern::detail
